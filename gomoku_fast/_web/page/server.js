// Requests to the server, and the jobs that run there for as long as the page listens.

import { fill, find } from "./fill.js";

const LONGEST_PAUSE_MS = 500;

/** The server does not answer. */
export class Lost extends Error {}

/** @returns {never} */
function lose() {
  throw new Lost(find("#lost", HTMLTemplateElement).content.textContent ?? "");
}

/**
 * Send a request. If the server refuses it, the error has the server's words.
 * @param {string} path
 * @param {Blob | Record<string, string>} content
 * @param {AbortSignal} [signal]
 */
export async function post(path, content, signal) {
  const body = content instanceof Blob ? content : new URLSearchParams(content);
  const headers = { "Accept-Language": document.documentElement.lang };
  const response = await fetch(path, { method: "POST", body, headers, signal }).catch(lose);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** One kind of work, with the part of the page that shows its progress. */
export class Job {
  // All that it has told so far.
  /** @type {News} */
  news = {};
  name = "";
  address = "";
  #wanted = "";
  #stopper = new AbortController();

  /**
   * @param {string} id of its element
   * @param {(news: News) => void} hear
   * @param {(error: any) => void} fail
   * @param {number} delay in milliseconds, before it starts
   */
  constructor(id, hear, fail, delay = 0) {
    this.element = find(`#${id}`, HTMLElement);
    this.hear = hear;
    this.fail = fail;
    this.delay = delay;
  }

  /** Start this work on this address, unless that has been done. The name "" is for none. */
  want(name = "", address = "") {
    if (name === this.#wanted && address === this.address) return;
    const blanks = Object.fromEntries(Object.keys(this.news).map((field) => [field, null]));
    [this.#wanted, this.name, this.address, this.news] = [name, name, address, {}];
    this.hear(blanks);
    this.stop(false);
    if (name) this.start();
  }

  /** Hang up, which ends the work on the server. */
  stop(isStopped = true) {
    this.#stopper.abort();
    fill({ isBusy: false, isWaiting: false, isStopped, failure: "" }, this.element);
  }

  /** Start some work on the same address. What is known so far stays until there is more. */
  async start(name = this.name) {
    this.stop(false);
    [this.name, this.#stopper] = [name, new AbortController()];
    const { signal } = this.#stopper;
    fill({ isBusy: true, progress: null }, this.element);
    try {
      await this.#listen(await this.#getTurn(signal), signal);
      if (!signal.aborted) fill({ isBusy: false }, this.element);
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      this.fail(error);
    }
  }

  // Ask until no other tab has such a job.
  /** @param {AbortSignal} signal */
  async #getTurn(signal) {
    if (this.delay) await pause(this.delay);
    for (let tries = 0; ; tries++) {
      const { status, body } = await post(`job/${this.name}`, { address: this.address }, signal);
      fill({ isWaiting: status === 204 && tries > 3 }, this.element);
      if (status !== 204 && body) return body;
      await pause(Math.min(LONGEST_PAUSE_MS, 20 * 2 ** tries));
    }
  }

  /**
   * Pass on the news. Lines that arrive together are shown as one.
   * @param {ReadableStream} body
   * @param {AbortSignal} signal
   */
  async #listen(body, signal) {
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { done, value } = await reader.read().catch(lose);
      if (done || signal.aborted) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      const told = lines.map((line) => JSON.parse(line));
      const { progress, failure, ...news } = Object.assign({}, ...told);
      fill({ progress: progress || null, failure }, this.element);
      Object.assign(this.news, news);
      if (Object.keys(news).length) this.hear(news);
    }
  }
}
