// Passes a stream of records to the Ingester in batches. An import needs only one fsync() for many records,
// and a single record of a slow stream is stored without waiting for more.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/ingest/ingester.h"
#include "tools/om-score/record_reader.h"

namespace om {

struct ScoreOptions {
  bool quiet = false;
  bool no_store = false;
  double minimum = 0;
};

class Batcher {
 public:
  Batcher(cli::Tool& tool, ScoreOptions options);

  // Reads the file to its end. On return all of its records are stored and printed.
  void consume(File& file);

  std::uint64_t turns_stored() const { return turns_stored_; }

 private:
  struct Batch {
    std::string file;
    std::vector<Turn> turns;
    std::vector<std::uint64_t> turn_lines;
    std::vector<Memory> memories;
    std::vector<Checkpoint> checkpoints;
  };

  void open_ingester();
  bool fill(RecordReader& reader, Batch& batch);
  void add(Turn turn, std::uint64_t line, Batch& batch);
  void add(Memory memory, std::uint64_t line, Batch& batch);
  void add(Checkpoint checkpoint, std::uint64_t line, Batch& batch);
  void score(Batch& batch);
  void finish(Batch& batch);
  void store(Batch& batch);
  void print(const Batch& batch);

  cli::Tool& tool_;
  ScoreOptions options_;
  std::optional<ingest::Ingester> ingester_;
  std::mutex scoring_;
  std::uint64_t since_checkpoint_ = 0;
  std::uint64_t turns_stored_ = 0;
};

}  // namespace om
