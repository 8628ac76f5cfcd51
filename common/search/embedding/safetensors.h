// Reads the safetensors format: a JSON header, and the arrays that it describes.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/os/platform.h"

namespace om::embedding {

struct Tensor {
  std::vector<float> values;  // All finite.
  std::size_t rows = 0;
  std::size_t width = 0;  // 1 for an array of one dimension.
};

// The file is untrusted. Any fault in it throws Error, naming the file.
class Safetensors {
 public:
  explicit Safetensors(Path path);

  bool has(std::string_view name) const { return header_.root()[name].is_object(); }
  // Reads a non-empty tensor of one or two dimensions.
  Tensor read(std::string_view name) const;
  // Reads a tensor that must have the given shape.
  std::vector<float> read(std::string_view name, std::size_t rows, std::size_t width = 1) const;

  // Makes read() add the tensor of the same name in `difference`, if there is one. Those tensors hold
  // integers, and NAME.units holds the scale factor for each row.
  void add(std::unique_ptr<Safetensors> difference) { difference_ = std::move(difference); }

  // Returns a string from the file's "__metadata__".
  std::string_view note(std::string_view name) const { return header_.root()["__metadata__"][name].str(); }

  [[noreturn]] void refuse(std::string cause) const;

 private:
  Path path_;
  std::uint64_t data_start_ = 0;
  json::Document header_;
  std::unique_ptr<Safetensors> difference_;
};

}  // namespace om::embedding
