// rerank_lines STORE FOLDER MAX_TOKENS: prints the scores for each {"query", "passages"} on stdin.
#include <fmt/core.h>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/os/line_reader.h"
#include "common/search/embedding/reranker.h"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const om::Store store(argv[1]);
  om::replace_file(om::embedding::reranker_path(store), om::embedding::convert_reranker(argv[2]));
  const auto reranker = om::embedding::open_reranker(store);

  om::File input = om::File::standard_input();
  om::LineReader lines(input);
  while (const auto line = lines.next()) {
    const om::json::Document asked(line->text);
    std::vector<std::string> passages;
    for (const om::json::Value passage : asked.root()["passages"].items())
      passages.emplace_back(passage.str());
    const std::vector<float> scores =
        reranker->score(asked.root()["query"].str(), passages, std::stoul(argv[3]));
    fmt::print("{}\n", om::json::Writer().list(std::vector<double>(scores.begin(), scores.end())).take());
  }
}
