import { test as base, expect } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { preview } from "vite";

export const PASSWORD = randomUUID();
const BINARY =
  process.env.CATCHMENT_BIN ?? join(import.meta.dirname, "../../target/debug/catchment");

export interface Server {
  url: string;
  token: string;
  /** Submits SQL as a job. */
  submit: (name: string, sql: string) => Promise<void>;
  /** Calls a path under `/api/v1/`. */
  send: (method: string, path: string, body?: unknown) => Promise<unknown>;
  stop: (options?: { keepData: boolean }) => Promise<void>;
}

async function send(method: string, url: string, body: unknown, token?: string) {
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response.json();
}

/** Serves a bundle other than the binary's own, which saves compiling after each edit. */
async function serveBundle(outDir: string, api: string) {
  const sent = (await fetch(api)).headers.get("Content-Security-Policy") ?? "";
  const policy = sent.replace(/nonce-\w+/, "nonce-STYLE-NONCE");
  return preview({
    configFile: false,
    logLevel: "silent",
    build: { outDir },
    preview: {
      host: "127.0.0.1",
      port: 0,
      headers: { "Content-Security-Policy": policy },
      proxy: { "/api": api },
    },
  });
}

const newFolder = (): string => mkdtempSync(join(tmpdir(), "catchment-e2e-"));

/** The demo as it would be if it had been loaded some days ago, and restarted today. */
export async function agedDemo(days: number): Promise<Server> {
  const library = execFileSync("faketime", ["-m", "now", "printenv", "LD_PRELOAD"]);
  const clock = {
    LD_PRELOAD: String(library).trim(),
    FAKETIME: `-${days}d`,
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  const data = newFolder();
  await (await start("demo", data, clock)).stop({ keepData: true });
  return start("serve", data);
}

async function start(command: "demo" | "serve", data = newFolder(), env = {}): Promise<Server> {
  const listen = process.env.CATCHMENT_E2E_LISTEN ?? "127.0.0.1:0";
  const child = spawn(BINARY, [command, "--data", data, "--listen", listen], {
    env: { ...process.env, ...env, CATCHMENT_ADMIN_PASSWORD: PASSWORD, CATCHMENT_LOG: "warn" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const api = await new Promise<string>((resolve, reject) => {
    child
      .on("error", reject)
      .on("exit", (code) => reject(new Error(`${BINARY} ended with ${code}`)));
    createInterface(child.stdout).on("line", (line) => {
      const address = /http:\/\/[\d.]+:\d+/.exec(line);
      if (address) resolve(address[0]);
    });
  });
  const bundle = process.env.CATCHMENT_UI && (await serveBundle(process.env.CATCHMENT_UI, api));
  const url = bundle ? new URL(bundle.resolvedUrls?.local[0] ?? "").origin : api;
  const { token } = await send("POST", `${url}/api/v1/login`, {
    username: "admin",
    password: PASSWORD,
  });
  return {
    url,
    token,
    submit: (name, sql) =>
      send("POST", `${url}/api/v1/jobs`, { project: "tests", name, sql }, token),
    send: (method, path, body) => send(method, `${url}/api/v1/${path}`, body, token),
    async stop(options) {
      if (bundle) await bundle.close();
      child.kill();
      await once(child, "exit");
      if (!options?.keepData) rmSync(data, { recursive: true });
    },
  };
}

/** A page that is signed in to the demo, and fails on a script error, a breach of the content security policy or a request to another host. */
export const test = base.extend<
  { signedIn: boolean },
  { server: Server; command: "demo" | "serve" }
>({
  command: ["demo", { option: true, scope: "worker" }],
  signedIn: [true, { option: true }],
  server: [
    async ({ command }, use) => {
      const server = await start(command);
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ server }, use) => use(server.url),
  storageState: ({ server, signedIn }, use) =>
    use({
      cookies: [],
      origins: signedIn
        ? [{ origin: server.url, localStorage: [{ name: "catchment.token", value: server.token }] }]
        : [],
    }),
  page: async ({ page, server }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(server.url))
        faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});
