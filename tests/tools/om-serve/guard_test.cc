#include <poll.h>
#include <sys/socket.h>

#include "common/base/util/limits.h"
#include "tests/support/served.h"

namespace om::test {

TEST_CASE("every route but health needs the token") {
  Served user;
  user.serve();
  const std::string host = "Host: " + user.address + "\r\n";
  Texts lines{"GET /", "GET /page/main.js", "POST /mcp", "GET /unknown", "POST /health"};
  const Answer openapi = user.ask("GET /openapi.json");
  for (const auto [path, methods] : openapi["paths"].members()) {
    for (const json::Member method : methods.members()) {
      std::string verb(method.name);
      std::ranges::transform(verb, verb.begin(), to_upper);
      lines.push_back(verb.append(" ").append(path));
    }
  }
  REQUIRE(lines.size() > 20);
  const std::string wrong = host + "Authorization: Bearer " + std::string(user.token.size(), '0') + "\r\n";
  std::erase_if(lines, [&](const std::string& line) {
    return user.ask_bare(line, host).status == 401 && user.ask_bare(line, wrong).status == 401;
  });
  CHECK(lines == Texts{"GET /health"});
  CHECK(user.ask_bare("GET /health", host).body == "{\"status\":\"ok\"}\n");
  CHECK(user.ask_bare("GET /api/memories?token=", host).status == 401);
  CHECK(user.ask_bare("GET /api/memories?token=" + user.token, host).status == 200);

  // Browsers send the cookie to every port of this host, so it grants only the page's own files.
  const Answer page = user.ask_bare("GET /?token=" + user.token, host);
  CHECK_THAT(page.head, has("default-src 'none'") && has("frame-ancestors 'none'") && has("HttpOnly") &&
                            has("no-store") && !has("unsafe") && !has("Access-Control") && !has(user.token));
  const std::size_t begin = page.head.find("Set-Cookie: ") + 4;
  const std::string cookie = page.head.substr(begin, page.head.find(';', begin) - begin) + "\r\n";
  CHECK_THAT(user.ask_bare("GET /page/main.js", host + cookie).head, has(" 200 ") && has("text/javascript"));
  CHECK(user.ask_bare("GET /api/memories", host + cookie).status == 401);
  CHECK(user.ask_bare("GET /page/../api/memories", host + cookie).status == 404);

  const Result ended = user.stop();
  CHECK(ended.status == 0);
  CHECK_THAT(ended.err, !has(user.token));
}

TEST_CASE("the token is private and persistent and can be renewed") {
  const User user;
  const std::string token = user.quietly("om-serve --token");
  const Path file = user.store() / "local/serve-token";
  CHECK(token.size() == 49);
  CHECK(std::filesystem::status(file).permissions() == std::filesystem::perms(0600));
  CHECK(user.quietly("om-serve --token") == token);
  std::filesystem::permissions(file, std::filesystem::perms(0644));
  CHECK_THAT(user.shell("om-serve --token").err, has("other users") && has("delete the file"));
  remove_file(file);
  CHECK(user.quietly("om-serve --token") != token);
  user.write(file, "short");
  CHECK(user.shell("om-serve --token").status == 2);
}

TEST_CASE("other sites get nothing even with the token") {
  Served user;
  user.serve();
  const auto status = [&](const std::string& headers) {
    return user.ask_bare("GET /api/memories?token=" + user.token, headers).status;
  };
  const std::string host = "Host: " + user.address + "\r\n";
  CHECK(status(host + "Origin: http://" + user.address + "\r\n") == 200);
  CHECK(status("Host: localhost:9\r\nOrigin: http://localhost:9\r\n") == 200);  // As with ssh -L.
  Texts foreign{"Host: other.example\r\n",
                "Host: localhost.other.example\r\n",
                "Host: 127.0.0.1.other.example\r\n",
                "Host: localhost@other.example\r\n",
                host + "Origin: http://other.example\r\n",
                host + "Origin: http://127.0.0.1:1\r\n",
                host + "Origin: https://" + user.address + "\r\n",
                host + "Origin: null\r\n"};
  std::erase_if(foreign, [&](const std::string& headers) { return status(headers) == 403; });
  CHECK(foreign.empty());
  CHECK(status("") == 400);
  CHECK(status(host + "Host: other.example\r\n") == 400);
  CHECK(user.ask_bare("GET /health", "Host: other.example\r\n").status == 403);
}

TEST_CASE("it listens only on loopback and says when the port is taken") {
  Served user;
  user.serve();
  CHECK_THAT(user.shell("om-serve --listen " + user.address).err, has("cannot listen") && has("--listen"));
  CHECK_THAT(user.shell("om-serve --listen 0.0.0.0:0").err, has("only a loopback address"));
  CHECK_THAT(user.shell("ONEMEMORY_SERVE_LISTEN=8765 om-serve").err, has("serve.listen"));
}

TEST_CASE("a request that is too large or malformed is refused with the matching status") {
  Served user;
  user.environment["ONEMEMORY_SERVE_TIMEOUT"] = "100";
  user.serve();
  const std::string head = "Host: localhost\r\nAuthorization: Bearer " + user.token + "\r\n";
  const Answer announced = user.ask_bare("POST /api/turns", head + "Content-Length: 99999999999\r\n");
  CHECK((announced.status == 413 && contains(announced.body, "64 MiB")));
  const std::string chunks = "4000001\r\n" + std::string(kMaxRecordBytes + 1, ' ') + "\r\n0\r\n\r\n";
  CHECK(user.ask("POST /api/turns", chunks, "Transfer-Encoding: chunked\r\n").status == 413);
  // A client that is still sending its body gets the response too.
  CHECK(user.ask("POST /api/turns", std::string(8 * kMiB, ' '), "Authorization: none\r\n").status == 401);
  CHECK(user.ask_bare("GET /health", "Host: localhost\r\nContent-Length: 1000\r\n").status == 400);
  CHECK(user.ask_bare("GET /health", head + "Long: " + std::string(100 * kKiB, 'a') + "\r\n").status == 431);
  CHECK(user.ask_bare("GET /health?" + std::string(100 * kKiB, 'a'), head).status == 414);
  CHECK(user.ask_bare("GET /health", head + "no colon\r\n").status == 400);
  CHECK(user.ask("GET /health").status == 200);
}

TEST_CASE("one connection carries several requests and they are answered in order") {
  Served user;
  user.serve();
  const std::string head = " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + user.token + "\r\n";
  File connection = user.connect();
  connection.write("HEAD /health" + head + "\r\nGET /unknown" + head + "\r\nGET /health" + head +
                   "Connection: close\r\n\r\n");
  const Answer first = Served::read_answer(connection);
  CHECK_THAT(first.head, has(" 200 ") && has("Content-Length: 16") && has("Date: "));
  CHECK(first.body.starts_with("HTTP/1.1 404 "));
  CHECK(first.body.ends_with("\r\n\r\n{\"status\":\"ok\"}\n"));
}

TEST_CASE("empty lines before a request are ignored") {
  Served user;
  user.serve();
  const std::string head = "\r\nGET /health HTTP/1.1\r\nHost: localhost\r\n";
  File connection = user.connect();
  connection.write(head + "\r\n" + head + "Connection: close\r\n\r\n");
  const Answer first = Served::read_answer(connection);
  CHECK(first.status == 200);
  CHECK_THAT(first.body, has("HTTP/1.1 200 "));
}

TEST_CASE("a client that expects 100 Continue gets it before it sends the body") {
  Served user;
  user.serve();
  const std::string body = R"({"text":"I use pnpm."})";
  File connection = user.connect();
  connection.write(
      "POST /api/memories HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + user.token +
      "\r\nConnection: close\r\nExpect: 100-continue\r\nContent-Type: application/json\r\nContent-Length: " +
      std::to_string(body.size()) + "\r\n\r\n");
  std::string interim(100, '\0');
  interim.resize(connection.read_some(interim.data(), interim.size()));
  CHECK(interim == "HTTP/1.1 100 Continue\r\n\r\n");
  connection.write(body);
  ::shutdown(connection.descriptor(), SHUT_WR);
  CHECK(Served::read_answer(connection).status == 201);
}

TEST_CASE("a request that arrives too slowly times out and does not block others") {
  Served user;
  user.environment["ONEMEMORY_SERVE_TIMEOUT"] = "1";
  user.serve();
  File silent = user.connect();
  File slow = user.connect();
  slow.write("GET /health HTTP/1.1\r\nHost: localhost\r\nSlow: ");
  CHECK(user.ask("GET /health").status == 200);
  pollfd answered{.fd = slow.descriptor(), .events = POLLIN};
  int bytes = 0;
  while (bytes++ < 600 && ::poll(&answered, 1, 100) == 0) write_all(slow.descriptor(), "a");
  CHECK(bytes < 600);
  const Answer ended = Served::read_answer(slow);
  CHECK((ended.status == 408 && contains(ended.body, "1000 ms")));
  CHECK(Served::read_answer(silent).status == 0);
}

}  // namespace om::test
