// Lets the conformance suite load on Node before 22. It imports fs.globSync, which its server tests do not
// call.
import * as fs from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const WITH_GLOB = 'data:text/javascript,export * from "node:fs"; export const globSync = undefined;';

export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.includes("/conformance/dist/") ? WITH_GLOB : name, context);

if (isMainThread && !fs.globSync) register(import.meta.url);
