#include "tests/support/served.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>

namespace om::test {

Texts Answer::each(std::string_view list, std::string_view field) const {
  Texts texts;
  for (const json::Value item : (*this)[list].items())
    texts.push_back(item[field].is_string() ? std::string(item[field].str()) : item[field].dump());
  return texts;
}

void Served::serve() {
  std::signal(SIGPIPE, SIG_IGN);
  server_.emplace(start({"om-serve", "--listen", "127.0.0.1:0"}));
  const std::string link = server_->read_line();
  address = split(link, '/').at(2);
  token = split(link, '=').at(1);
}

Result Served::stop() {
  server_->signal(SIGTERM);
  return server_->finish();
}

Answer Served::ask(const std::string& line, const std::string& body, const std::string& headers) const {
  std::string request = line + " HTTP/1.1\r\nHost: " + address + "\r\nConnection: close\r\n" + headers;
  if (!contains(headers, "Authorization:")) request += "Authorization: Bearer " + token + "\r\n";
  if (!contains(headers, "Content-Type:")) request += "Content-Type: application/json\r\n";
  if (!contains(headers, "Transfer-Encoding:"))
    request += "Content-Length: " + std::to_string(body.size()) + "\r\n";
  File connection = connect();
  connection.write(request + "\r\n");
  connection.write(body);
  return read_answer(connection);
}

Answer Served::ask_bare(const std::string& line, const std::string& headers) const {
  File connection = connect();
  connection.write(line + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n");
  return read_answer(connection);
}

File Served::connect() const {
  File connection = File::adopt(::socket(AF_INET, SOCK_STREAM, 0), address);
  sockaddr_in server{};
  server.sin_family = AF_INET;
  server.sin_port = htons(parse_integer<std::uint16_t>(split(address, ':').at(1)).value());
  server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const timeval timeout{.tv_sec = 120};
  ::setsockopt(connection.descriptor(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  if (::connect(connection.descriptor(), reinterpret_cast<sockaddr*>(&server), sizeof server) != 0)
    throw SystemError(address, "connect");
  return connection;
}

Answer Served::read_answer(File& connection) {
  std::string text;
  std::string piece(4096, '\0');
  for (ssize_t size = 0; (size = ::read(connection.descriptor(), piece.data(), piece.size())) != 0;) {
    if (size < 0 && errno == ECONNRESET) break;
    if (size < 0) throw SystemError(connection.path(), "read");
    text.append(piece, 0, static_cast<std::size_t>(size));
  }
  Answer answer;
  if (const std::size_t end = text.find("\r\n\r\n"); end != std::string::npos) {
    answer.head = text.substr(0, end + 2);
    answer.body = text.substr(end + 4);
    answer.status = parse_integer<int>(split(answer.head, ' ').at(1)).value();
    answer.document.parse(answer.body);
  }
  return answer;
}

}  // namespace om::test
