// Smart pointers for OpenSSL's objects, and conversion of its errors to Error.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>
#include <string>

#include "common/base/util/error.h"

namespace om::capture {

struct OpenSslDeleter {
  void operator()(BIO* object) const { BIO_free(object); }
  void operator()(BIGNUM* object) const { BN_free(object); }
  void operator()(EVP_PKEY* object) const { EVP_PKEY_free(object); }
  void operator()(NAME_CONSTRAINTS* object) const { NAME_CONSTRAINTS_free(object); }
  void operator()(SSL* object) const { SSL_free(object); }
  void operator()(SSL_CTX* object) const { SSL_CTX_free(object); }
  void operator()(X509* object) const { X509_free(object); }
  void operator()(X509_EXTENSION* object) const { X509_EXTENSION_free(object); }
  void operator()(X509_NAME* object) const { X509_NAME_free(object); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, OpenSslDeleter>;

// Returns the reason for the first error in this thread's queue, and clears the queue.
inline std::string take_openssl_error() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "unknown TLS error";
}

// For calls that fail only if memory runs out or the library is broken.
template <typename Result>
Result checked(Result result) {
  if (!result) throw Error("OpenSSL failed: " + take_openssl_error());
  return result;
}

// A certificate and its private key.
struct Identity {
  Owned<X509> certificate;
  Owned<EVP_PKEY> key;
};

}  // namespace om::capture
