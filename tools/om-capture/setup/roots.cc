#include "tools/om-capture/setup/roots.h"

#include <openssl/x509.h>

#include <array>

#include "common/base/os/files.h"
#include "common/base/util/error.h"
#include "common/base/util/strings.h"

namespace om::capture {
namespace {

// In order: Fedora; Debian and Arch; openSUSE; macOS and Alpine.
constexpr std::array kUsualBundles{"etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                                   "etc/ssl/certs/ca-certificates.crt", "etc/ssl/ca-bundle.pem",
                                   "etc/ssl/cert.pem"};

}  // namespace

Certificates certificates_in(std::string_view pem) {
  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----";
  constexpr std::string_view kEnd = "-----END CERTIFICATE-----";
  constexpr std::size_t kLineLength = 64;
  Certificates certificates;
  for (std::size_t begin = 0; (begin = pem.find(kBegin, begin)) != std::string_view::npos;) {
    begin += kBegin.size();
    const std::size_t end = pem.find(kEnd, begin);
    if (end == std::string_view::npos) break;
    std::string digits(pem.substr(begin, end - begin));
    std::erase_if(digits, is_space);
    std::string certificate = std::string(kBegin) + '\n';
    for (std::size_t at = 0; at < digits.size(); at += kLineLength)
      certificate.append(digits, at, kLineLength).append("\n");
    certificates.insert(certificate.append(kEnd).append("\n"));
  }
  return certificates;
}

Certificates certificates_at(const Path& file) try {
  return certificates_in(read_file_if_exists(file).value_or(""));
} catch (const Error&) {
  return {};
}

Certificates system_roots(const Path& root) {
  Certificates roots = certificates_at(root / Path(X509_get_default_cert_file()).relative_path());
  // OpenSSL reads only files named by a hash, such as 5ad8a5d6.0. Others may be a server's own certificates.
  const Path folder = root / Path(X509_get_default_cert_dir()).relative_path();
  for (const std::string& name : list_directory(folder)) {
    if (name.find('.') == 8 && is_digit(name.back())) roots.merge(certificates_at(folder / name));
  }
  for (const char* bundle : kUsualBundles) {
    if (roots.empty()) roots = certificates_at(root / bundle);
  }
  return roots;
}

}  // namespace om::capture
