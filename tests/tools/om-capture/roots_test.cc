#include "tools/om-capture/setup/roots.h"

#include <openssl/x509.h>

#include "tests/support/test.h"

namespace om::test {

TEST_CASE("the system's roots are found without OpenSSL's own file") {
  const Sandbox system;
  const auto pem = [](const std::string& digits) {
    return "-----BEGIN CERTIFICATE-----\n" + digits + "\n-----END CERTIFICATE-----\n";
  };
  CHECK(capture::system_roots(system.home()).empty());
  system.write("etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
               "# One\n" + pem("AA\r\nAA") + pem("BBBB") + pem("AAAA"));
  CHECK(capture::system_roots(system.home()) == capture::Certificates{pem("AAAA"), pem("BBBB")});

  const Path folder = Path(X509_get_default_cert_dir()).relative_path();
  system.write(folder / "5ad8a5d6.0", pem("CCCC"));
  system.write(folder / "localhost.crt", pem("DDDD"));
  CHECK(capture::system_roots(system.home()) == capture::Certificates{pem("CCCC")});
}

}  // namespace om::test
