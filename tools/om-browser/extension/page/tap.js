// Runs among the page's own scripts, and copies its chat requests and replies to relay.js. The page keeps the
// browser's own objects, and a reply is copied only as the page reads it. Headers are never looked at.
// It is one file because scripts here could share code only through globals, which the page would see.
(() => {
  "use strict";

  // After an update of the extension, the page still has the earlier copy of this script.
  if (!document.dispatchEvent(new Event("onememory:untapped", { cancelable: true }))) return;
  document.addEventListener("onememory:untapped", (event) => event.preventDefault());

  // The same list as `om-browser --paths`. * is any text within a segment, and ** is any text.
  const KNOWN = [
    "POST chatgpt.com /backend-*/f/conversation",
    "POST chatgpt.com /backend-*/f/conversation/resume",
    "POST chatgpt.com /backend-*/conversation",
    "GET ws.chatgpt.com /**",
    "GET chatgpt.com /backend-api/conversation/*",
    "GET chatgpt.com /backend-api/conversations/*",
    "GET chatgpt.com /backend-api/conversations/*/messages",
    "POST chatgpt.com /unauth-mweb/conversation/updates",
    "POST claude.ai /api/organizations/*/chat_conversations/*/completion",
    "POST claude.ai /api/organizations/*/chat_conversations/*/retry_completion",
    "GET claude.ai /api/organizations/*/chat_conversations/*",
    "POST claude.ai /api/organizations/*/chat_conversations",
    "POST claude.ai /claudeai-rpc/anthropic.bard.api.*.ConversationService/StreamTimeline",
    "POST gemini.google.com **/_/BardChatUi/data/assistant.lamda.BardFrontendService/StreamGenerate",
    "POST gemini.google.com **/_/BardChatUi/data/batchexecute?rpcids=hNvQHb",
    "POST grok.com /rest/app-chat/conversations/new",
    "POST grok.com /rest/app-chat/conversations/*/responses",
    "GET grok.com /rest/app-chat/conversations/*/response-node",
    "POST grok.com /rest/app-chat/conversations/*/load-responses",
    "GET grok.com /ws/mgw**",
    "POST www.perplexity.ai /rest/sse/perplexity_ask",
    "POST www.perplexity.ai /rest/sse/perplexity_ask/reconnect/*",
    "GET www.perplexity.ai /rest/sse/perplexity_ask/reconnect/*",
    "GET www.perplexity.ai /rest/thread/*",
  ].map((line) => {
    const [path, call] = line.split("?rpcids=");
    const pattern = path.replaceAll(".", "\\.").replace(/\*+/g, (stars) => (stars === "*" ? "[^/]*" : ".*"));
    return { pattern: new RegExp(`^${pattern}$`), call };
  });
  const PIECE_BYTES = 256 * 1024;

  // Taken now, before the page replaces any of them.
  const { Blob, CustomEvent, ReadableStream, Request, Response, TransformStream, URL } = window;
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  const { clone, bytes: readBytes } = Response.prototype;
  const realBody = Object.getOwnPropertyDescriptor(Response.prototype, "body")?.get;
  const { stringify } = JSON;
  const encoder = new TextEncoder();

  /**
   * @typedef {{method: string, url: string, time: number}} Address
   * @typedef {Uint8Array | Promise<Uint8Array>} Bytes
   * @typedef {ReturnType<typeof recording>} Recording
   */

  /** Nothing that goes wrong here may reach the page. @template T @param {() => T} step */
  function quietly(step) {
    try {
      return step();
    } catch {
      return undefined;
    }
  }

  /**
   * Puts `around` in the place of a method or getter. A proxy keeps its name and length.
   * @param {object} owner @param {string} name
   * @param {(original: () => any, self: any, args: any[]) => unknown} around
   */
  function wrap(owner, name, around) {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    if (!property) return;
    const kind = property.get ? "get" : "value";
    const proxy = new Proxy(property[kind], {
      apply: (target, self, args) => around(() => Reflect.apply(target, self, args), self, args),
    });
    Object.defineProperty(owner, name, { [kind]: proxy });
  }

  /**
   * The address of a chat request without its query, which can hold tokens. Nothing for any other request.
   * @param {string} verb @param {string | URL} target @returns {Address | undefined}
   */
  function chatAddress(verb, target) {
    const method = verb.toUpperCase();
    const { protocol, host, hostname, pathname, searchParams } = new URL(target, document.baseURI);
    const line = `${method} ${hostname} ${pathname}`;
    const calls = searchParams.get("rpcids")?.split(",");
    const known = KNOWN.find(({ pattern, call }) => pattern.test(line) && (!call || calls?.includes(call)));
    const query = known?.call ? `?rpcids=${known.call}` : "";
    return known && { method, url: `${protocol}//${host}${pathname}${query}`, time: Date.now() };
  }

  /** A copy of anything that can be a body, as it is now. @param {any} body @returns {Bytes} */
  function bytesOf(body) {
    if (typeof body === "string") return encoder.encode(body);
    return new Response(body).bytes().catch(() => new Uint8Array());
  }

  /** Gemini's form has a token of the account beside the question. @param {Address} address @param {Uint8Array} body */
  function withoutToken(address, body) {
    if (new URL(address.url).hostname !== "gemini.google.com") return body;
    const question = new URLSearchParams(new TextDecoder().decode(body)).get("f.req") ?? "";
    return encoder.encode(`f.req=${encodeURIComponent(question)}`);
  }

  /**
   * One exchange. Its parts reach the relay in order, although some take a moment to read.
   * @param {Address} address @param {number} status @param {Bytes} [request]
   */
  function recording(address, status, request) {
    const id = crypto.randomUUID();
    let [started, ended, last] = [false, false, Promise.resolve()];
    // A custom event, because the page's own listeners would hear postMessage.
    const tell = (/** @type {object} */ news) =>
      dispatchEvent.call(
        document,
        new CustomEvent("onememory:heard", { detail: stringify({ id, ...news }) }),
      );
    const tellPieces = (/** @type {string} */ from, /** @type {Uint8Array} */ bytes) => {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        tell({ from, base64: bytes.subarray(at, at + PIECE_BYTES).toBase64() });
      }
    };
    const inTurn = (/** @type {() => unknown} */ step) => {
      if (ended) return;
      if (!started) {
        started = true;
        inTurn(() => tell({ ...address, status }));
        if (request) inTurn(async () => tellPieces("page", withoutToken(address, await request)));
      }
      last = last.then(async () => void (await step())).catch(() => {});
    };
    return {
      /** How many bytes of the reply have been copied. */
      length: 0,
      /** How many responses have the reply, counting clones, and how many of them the page has cancelled. */
      branches: 1,
      cancelled: 0,
      /** @param {Bytes} bytes */
      reply: (bytes) => inTurn(async () => tellPieces("site", await bytes)),
      /** A whole message on a socket. @param {string} from @param {unknown} data */
      message(from, data) {
        if (typeof data === "string") return inTurn(() => tell({ from, text: data }));
        const bytes = bytesOf(data);
        inTurn(async () => tell({ from, base64: (await bytes).toBase64() }));
      },
      end() {
        if (started) inTurn(() => tell({ end: true }));
        ended = true;
      },
    };
  }

  /** Copies what is new in `bytes`, which start at `offset`: a reply and its clones may each be read. */
  function copyFrom(
    /** @type {Recording} */ copy,
    /** @type {number} */ offset,
    /** @type {Uint8Array} */ bytes,
  ) {
    if (offset + bytes.length <= copy.length) return;
    copy.reply(bytes.slice(copy.length - offset));
    copy.length = offset + bytes.length;
  }

  /** Copies a reply that the page took in one piece. @param {Recording} copy @param {string} type @param {any} value */
  function copyWhole(copy, type, value) {
    copy.reply(bytesOf(type === "json" ? stringify(value) : value));
    copy.end();
  }

  // fetch

  /** @type {WeakMap<Response, Recording>} */
  const responses = new WeakMap();
  /** @type {WeakMap<Response, {source: ReadableStream, stream: ReadableStream}>} The real body, and the page's. */
  const streams = new WeakMap();

  /** Copies the request's body. A stream can be read only once, so `args` gets another. @param {any[]} args */
  function requestBody(args) {
    const [input, init] = args;
    const body = init?.body;
    if (body instanceof ReadableStream) {
      const chunks = /** @type {BlobPart[]} */ ([]);
      const copier = new TransformStream({
        transform: (chunk, output) => (quietly(() => chunks.push(chunk.slice())), output.enqueue(chunk)),
      });
      args[1] = Object.create(init, { body: { value: body.pipeThrough(copier), enumerable: true } });
      return () => bytesOf(new Blob(chunks));
    }
    const isInInput = input instanceof Request && (body ?? null) === null;
    const bytes = isInInput
      ? input
          .clone()
          .bytes()
          .catch(() => new Uint8Array())
      : bytesOf(body);
    return () => bytes;
  }

  wrap(window, "fetch", (original, _, args) => {
    const [input, init] = args;
    const address = quietly(() => {
      const { method, url } = input instanceof Request ? input : { method: "GET", url: input };
      return chatAddress(init?.method ?? method, url);
    });
    const sent = address && quietly(() => requestBody(args));
    if (!address || !sent) return original();
    return original().then((/** @type {Response} */ response) => {
      quietly(() => response.ok && responses.set(response, recording(address, response.status, sent())));
      return response;
    });
  });

  /**
   * A stream that reads from `source` only when the page does, and ends, fails and is cancelled with it.
   * Reading a clone instead would lose the last chunk to an abort, and keep a cancelled download going.
   * @param {ReadableStream<Uint8Array<ArrayBuffer>>} source @param {Recording} copy
   */
  function copyingStream(source, copy) {
    /** @type {ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined} */
    let reader;
    let [offset, cancelled, reading] = [0, false, Promise.resolve()];
    const followEnd = async (/** @type {ReadableByteStreamController} */ controller) => {
      try {
        await reader?.closed;
        await reading;
        if (cancelled) return;
        controller.close();
        controller.byobRequest?.respond(0);
      } catch (error) {
        controller.error(error);
      }
      copy.end();
    };
    return new ReadableStream({
      type: "bytes",
      pull(controller) {
        if (!reader) {
          reader = source.getReader();
          followEnd(controller);
        }
        return (reading = reader.read().then(({ value }) => {
          if (!value || cancelled) return;
          quietly(() => copyFrom(copy, offset, value));
          offset += value.length;
          controller.enqueue(value);
        }));
      },
      cancel(reason) {
        cancelled = true;
        if ((copy.cancelled += 1) === copy.branches) copy.end();
        return (reader ?? source).cancel(reason);
      },
    });
  }

  wrap(Response.prototype, "body", (original, response) => {
    const [source, copy] = [original(), responses.get(response)];
    if (!source || !copy) return source;
    if (streams.get(response)?.source !== source) {
      if (source.locked || response.bodyUsed) return source;
      streams.set(response, { source, stream: copyingStream(source, copy) });
    }
    return streams.get(response)?.stream;
  });

  /**
   * Copies a reply that the page is about to take in one piece, although a clone may give us its start.
   * The rest has to be the very bytes that follow, which parsed JSON no longer has.
   * @param {Response} response @param {Recording} copy
   */
  function copyRest(response, copy) {
    const [shown, source] = [streams.get(response), realBody?.call(response)];
    readBytes
      .call(clone.call(response))
      .then((bytes) => (copyFrom(copy, 0, bytes), copy.end()))
      .catch(() => {});
    // Cloning gave the response another body, which the page must not notice.
    if (shown && shown.source === source) shown.source = realBody?.call(response);
  }

  for (const type of ["arrayBuffer", "blob", "bytes", "json", "text", "clone"]) {
    wrap(Response.prototype, type, (original, response) => {
      const copy = responses.get(response);
      if (!copy) return original();
      // The browser refuses while the page holds a reader, so it has to find one on the real body too.
      const shown = streams.get(response);
      const lock = shown?.stream.locked ? quietly(() => shown.source.getReader()) : undefined;
      try {
        const isShared = copy.branches > 1;
        if (isShared && type !== "clone") quietly(() => copyRest(response, copy));
        const result = original();
        if (shown?.source.locked && !shown.stream.locked) shown.stream.getReader();
        if (type === "clone") {
          responses.set(result, copy);
          copy.branches += 1;
        }
        if (isShared || type === "clone") return result;
        return result.then(
          (/** @type {unknown} */ value) => (quietly(() => copyWhole(copy, type, value)), value),
        );
      } finally {
        lock?.releaseLock();
      }
    });
  }

  // XMLHttpRequest

  /** @type {WeakMap<XMLHttpRequest, {address?: Address, finish?: () => void}>} */
  const requests = new WeakMap();

  /** Returns a function that copies the rest and stops. @param {XMLHttpRequest} xhr @param {Address} address @param {Bytes} sent */
  function follow(xhr, address, sent) {
    /** @type {Recording | undefined} */
    let copy;
    let copied = 0;
    const catchUp = () => {
      if (xhr.status < 200 || xhr.status > 299) return;
      copy ??= recording(address, xhr.status, sent);
      if (xhr.responseType === "" || xhr.responseType === "text") {
        const text = xhr.responseText;
        if (text.length > copied) copy.reply(bytesOf(text.slice(copied)));
        copied = text.length;
      } else if (xhr.readyState === xhr.DONE && xhr.response !== null) {
        copyWhole(copy, xhr.responseType, xhr.response);
      }
    };
    const finish = () => {
      quietly(catchUp);
      copy?.end();
      requests.delete(xhr);
      for (const type of ["readystatechange", "progress"])
        removeEventListener.call(xhr, type, listener, true);
    };
    const listener = () => (xhr.readyState === xhr.DONE ? finish() : quietly(catchUp));
    for (const type of ["readystatechange", "progress"]) addEventListener.call(xhr, type, listener, true);
    return finish;
  }

  // The page's listener may run before ours, and empty the reply by calling open() or abort().
  wrap(XMLHttpRequest.prototype, "open", (original, xhr, [method, url]) => {
    requests.get(xhr)?.finish?.();
    quietly(() => requests.set(xhr, { address: chatAddress(method, url) }));
    return original();
  });
  wrap(XMLHttpRequest.prototype, "abort", (original, xhr) => (requests.get(xhr)?.finish?.(), original()));
  wrap(XMLHttpRequest.prototype, "send", (original, xhr, [body]) => {
    const request = requests.get(xhr);
    quietly(() => request?.address && (request.finish ??= follow(xhr, request.address, bytesOf(body))));
    return original();
  });

  // WebSocket

  /** @type {WeakMap<WebSocket, Recording>} */
  const sockets = new WeakMap();

  /** @param {WebSocket} socket */
  function listenTo(socket) {
    const address = chatAddress("GET", socket.url);
    if (!address) return;
    const copy = recording(address, 101);
    sockets.set(socket, copy);
    const heard = (/** @type {any} */ event) => quietly(() => copy.message("site", event.data));
    addEventListener.call(socket, "message", heard);
    addEventListener.call(socket, "close", copy.end);
  }

  wrap(WebSocket.prototype, "send", (original, socket, [data]) => {
    original();
    quietly(() => socket.readyState === socket.OPEN && sockets.get(socket)?.message("page", data));
  });
  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(target, args, subclass) {
      const socket = Reflect.construct(target, args, subclass);
      quietly(() => listenTo(socket));
      return socket;
    },
  });
})();
