#include "tools/om-capture/setup/authority.h"

#include <openssl/pem.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/files/capture_files.h"
#include "common/store/files/record_files.h"
#include "common/wire/services.h"

namespace om::capture {
namespace {

constexpr int kRootDays = 3650;
constexpr int kLeafDays = 30;
constexpr int kBackdatedDays = 2;  // In case a clock is wrong.
constexpr std::chrono::days kLeafRenewal{7};

using Extensions = std::vector<std::pair<int, std::string>>;

// Self-signed if there is no `issuer`. Strict verifiers need both key identifiers, and Firefox needs a unique
// serial number.
Identity issue(const std::string& name, int days, Extensions extensions, const Identity* issuer) {
  Identity made{Owned<X509>(checked(X509_new())), Owned<EVP_PKEY>(checked(EVP_EC_gen("P-256")))};
  if (issuer == nullptr) issuer = &made;
  X509* certificate = made.certificate.get();
  checked(X509_set_version(certificate, X509_VERSION_3));
  const Owned<BIGNUM> serial(checked(BN_new()));
  checked(BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY));
  checked(BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)));
  checked(X509_time_adj_ex(X509_getm_notBefore(certificate), -kBackdatedDays, 0, nullptr));
  checked(X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr));
  const Owned<X509_NAME> subject(checked(X509_NAME_new()));
  checked(X509_NAME_add_entry_by_NID(subject.get(), NID_commonName, MBSTRING_UTF8,
                                     reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0));
  checked(X509_set_subject_name(certificate, subject.get()));
  checked(X509_set_issuer_name(certificate, X509_get_subject_name(issuer->certificate.get())));
  checked(X509_set_pubkey(certificate, made.key.get()));

  X509V3_CTX context;
  X509V3_set_ctx(&context, issuer->certificate.get(), certificate, nullptr, nullptr, 0);
  extensions.insert(extensions.end(), {{NID_ext_key_usage, "serverAuth"},
                                       {NID_subject_key_identifier, "hash"},
                                       {NID_authority_key_identifier, "keyid:always"}});
  for (const auto& [kind, value] : extensions) {
    const Owned<X509_EXTENSION> extension(
        checked(X509V3_EXT_nconf_nid(nullptr, &context, kind, value.c_str())));
    checked(X509_add_ext(certificate, extension.get(), -1));
  }
  checked(X509_sign(certificate, issuer->key.get(), EVP_sha256()));
  return made;
}

template <typename Write>
std::string to_pem(const Write& write) {
  const Owned<BIO> memory(checked(BIO_new(BIO_s_mem())));
  checked(write(memory.get()));
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(memory.get(), &text));
  return {text, size};
}

template <typename Object>
Owned<Object> from_pem(const Path& path, Object* (*read)(BIO*, Object**, pem_password_cb*, void*)) {
  const std::string text = read_file_if_exists(path).value_or("");
  const Owned<BIO> memory(checked(BIO_new_mem_buf(text.data(), static_cast<int>(text.size()))));
  return Owned<Object>(read(
      memory.get(), nullptr, [](char*, int, int, void*) { return 0; }, nullptr));
}

void create_root(const Store& store) {
  // DNS name constraints do not restrict IP addresses, so those are excluded explicitly.
  const std::string constraints = "critical,permitted;DNS:" + join(wire::chat_hosts(), ",permitted;DNS:") +
                                  ",excluded;IP:0.0.0.0/0.0.0.0,excluded;IP:::/::";
  const Identity root = issue("OneMemory CA " + to_hex(std::random_device()()).substr(8), kRootDays,
                              {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                               {NID_key_usage, "critical,keyCertSign,cRLSign"},
                               {NID_name_constraints, constraints}},
                              nullptr);
  // The certificate is written last, so that its key exists whenever it does.
  replace_file(ca_key_path(store), to_pem([&](BIO* out) {
                 return PEM_write_bio_PrivateKey(out, root.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
               }));
  replace_file(ca_certificate_path(store),
               to_pem([&](BIO* out) { return PEM_write_bio_X509(out, root.certificate.get()); }));
}

std::string to_text(const ASN1_STRING* text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<std::size_t>(ASN1_STRING_length(text))};
}

std::vector<std::string> permitted_names(const X509* certificate) {
  const Owned<NAME_CONSTRAINTS> constraints(
      static_cast<NAME_CONSTRAINTS*>(X509_get_ext_d2i(certificate, NID_name_constraints, nullptr, nullptr)));
  std::vector<std::string> names;
  for (int index = 0; constraints && index < sk_GENERAL_SUBTREE_num(constraints->permittedSubtrees);
       ++index) {
    const GENERAL_NAME* name = sk_GENERAL_SUBTREE_value(constraints->permittedSubtrees, index)->base;
    if (name->type == GEN_DNS) names.push_back(to_text(name->d.dNSName));
  }
  return names;
}

}  // namespace

std::string authority_name(const Store& store) {
  const Owned<X509> certificate = from_pem(ca_certificate_path(store), PEM_read_bio_X509);
  const X509_NAME_ENTRY* entry =
      certificate ? X509_NAME_get_entry(X509_get_subject_name(certificate.get()), 0) : nullptr;
  return entry != nullptr ? to_text(X509_NAME_ENTRY_get_data(entry)) : "";
}

Authority::Authority(const Store& store) {
  const Path certificate = ca_certificate_path(store);
  const Path key = ca_key_path(store);
  if (!stamp_of(certificate)) {
    const Lock lock = Lock::acquire(store.lock_file("authority"));
    write_ignore_files(store);
    if (!stamp_of(certificate)) create_root(store);
  }
  root_ = {from_pem(certificate, PEM_read_bio_X509), from_pem(key, PEM_read_bio_PrivateKey)};

  const auto refuse = [&](const Path& file, std::string cause) {
    throw Error({.file = file,
                 .cause = std::move(cause),
                 .remedy = "make a new CA: om-capture --untrust, delete " + certificate.string() +
                           ", om-capture --trust"});
  };
  if (!root_.certificate) refuse(certificate, "is not a certificate");
  if (!root_.key || X509_check_private_key(root_.certificate.get(), root_.key.get()) != 1) {
    refuse(key, "is missing, or is not the key of the CA");
  }
  if (ASN1_TIME_cmp_time_t(X509_get0_notAfter(root_.certificate.get()), std::time(nullptr)) <= 0)
    refuse(certificate, "has expired");
  using std::filesystem::perms;
  if ((std::filesystem::status(key).permissions() & (perms::group_all | perms::others_all)) != perms::none) {
    throw Error(
        {.file = key, .cause = "other users may read the CA's key", .remedy = "chmod 600 " + key.string()});
  }
  permitted_ = permitted_names(root_.certificate.get());
}

bool Authority::permits(const std::string& host) const {
  return std::ranges::any_of(
      permitted_, [&](const std::string& name) { return host == name || host.ends_with("." + name); });
}

const Identity& Authority::identity_for(const std::string& host) {
  Leaf& leaf = leaves_[host];
  if (leaf.renewal < now()) {
    const bool is_address = contains(host, ":") || host.find_first_not_of("0123456789.") == std::string::npos;
    leaf.identity = issue(host, kLeafDays,
                          {{NID_basic_constraints, "critical,CA:FALSE"},
                           {NID_key_usage, "critical,digitalSignature"},
                           {NID_subject_alt_name, (is_address ? "IP:" : "DNS:") + host}},
                          &root_);
    leaf.renewal = now() + kLeafRenewal;
  }
  return leaf.identity;
}

}  // namespace om::capture
