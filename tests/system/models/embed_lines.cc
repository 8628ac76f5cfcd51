// embed_lines STORE FOLDER: prints the model's tokens and vector for each JSON string on stdin.
#include <fmt/core.h>

#include "common/base/os/line_reader.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/wordpiece.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const om::Store store(argv[1]);
  const om::embedding::Choice choice{argv[2]};
  install(store, choice);
  const auto embedder = open_embedder(store, om::Config(om::Path()), choice);
  const om::embedding::ModelFile file(om::File::open_to_read(installed_path(store, choice)));
  const om::embedding::WordPiece tokenizer(file);

  om::File input = om::File::standard_input();
  om::LineReader lines(input);
  std::vector<std::string> texts;
  while (const auto line = lines.next()) texts.emplace_back(om::json::Document(line->text).root().str());
  const std::vector<om::embedding::Vector> vectors = embedder->embed(texts);
  for (std::size_t at = 0; at < texts.size(); ++at) {
    om::json::Writer out;
    out.begin_object().key("tokens").list(tokenizer.tokens(texts[at], texts[at].size()));
    out.key("vector").list(std::vector<double>(vectors[at].begin(), vectors[at].end()));
    fmt::print("{}\n", out.end_object().take());
  }
}
