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
  while (const auto line = lines.next()) {
    const std::string text(om::json::Document(line->text).root().str());
    const om::embedding::Vector vector = embedder->embed({&text, 1}).front();
    om::json::Writer out;
    out.begin_object().key("tokens").list(tokenizer.tokens(text, text.size()));
    out.key("vector").list(std::vector<double>(vector.begin(), vector.end()));
    fmt::print("{}\n", out.end_object().take());
  }
}
