// The page's connection: a WebSocket, or posts and polls where that fails, as it does on an iPhone
// with a self-signed certificate.
import { sleep } from "./dom.js";

const OPEN_WITHIN_MS = 1500;
const SILENT_AFTER_MS = 4000; // the server speaks every second
const RETRY_MS = 500;
const POLL_PAUSE_MS = 40;
const BATCH_MS = 40; // a post for every sample would keep the line busy just when the button is let go
const MAX_QUEUED = 100;

function within(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

export class Link {
  page = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** The newest of each section. Our own is `link`: connecting, online, offline or refused. */
  view = { link: "connecting" };
  #token = new URLSearchParams(location.search).get("token") ?? "";
  #watchers = [];
  #socket = null;
  #queue = [];
  #posting = false;
  #postAgain = false;
  #postedAt = 0;

  /** Call `watcher(view)` now, and whenever one of the sections changes. */
  watch(sections, watcher) {
    this.#watchers.push([sections, watcher]);
    watcher(this.view);
  }

  /** Call `watcher(event)` for each gesture that is recognised from now on. */
  onGesture(watcher) {
    let newest = null;
    this.watch(["events", "link"], ({ events = [], link }) => {
      const fresh = newest === null ? [] : events.filter((event) => event.number > newest);
      newest = link === "online" ? (events.at(-1)?.number ?? 0) : null;
      fresh.forEach(watcher);
    });
  }

  async run() {
    while (this.view.link !== "refused") {
      const opened = await this.#overSocket();
      this.#update({ link: opened ? "offline" : await this.#overPolls() });
      await sleep(RETRY_MS);
    }
  }

  /** Messages keep their order. While the link is down they are dropped: old motion must move nothing. */
  send(message, { urgent = true } = {}) {
    if (this.#socket) this.#socket.send(JSON.stringify(message));
    else if (this.view.link === "online") {
      this.#queue = [...this.#queue.slice(1 - MAX_QUEUED), message];
      if (urgent || performance.now() - this.#postedAt > BATCH_MS) this.#post();
    }
  }

  /** Resolves to the answer, or rejects with the reason in the user's words. */
  async command(name, body = {}, options = {}) {
    const request = { method: "POST", body: JSON.stringify(body), ...options };
    let response, answer;
    try {
      response = await fetch(this.#url(name), request);
      answer = await response.json();
    } catch {
      throw new Error("The computer did not answer.");
    }
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  /** Goes both ways: behind what is on its way already, and past it on a connection of its own. */
  stop() {
    this.#queue = this.#queue.filter((message) => !message.motion);
    this.send({ stop: true });
    return this.command("stop", {}, { keepalive: true });
  }

  #url(route, query = {}) {
    const search = new URLSearchParams({ token: this.#token, page: this.page, ...query });
    return `${location.origin}/api/${route}?${search}`;
  }

  #update(sections) {
    if (sections.link === this.view.link) delete sections.link;
    Object.assign(this.view, sections);
    for (const [wanted, watcher] of this.#watchers) {
      if (wanted.some((section) => section in sections)) watcher(this.view);
    }
  }

  /** Resolves when the socket is over, to whether it ever worked. */
  #overSocket() {
    let timer, socket;
    return new Promise((resolve) => {
      const end = () => resolve(this.#socket === socket);
      socket = new WebSocket(this.#url("socket").replace(/^http/, "ws"));
      timer = setTimeout(end, OPEN_WITHIN_MS);
      socket.onclose = end;
      socket.onmessage = ({ data }) => {
        clearTimeout(timer);
        timer = setTimeout(end, SILENT_AFTER_MS);
        this.#socket = socket;
        this.#update({ ...JSON.parse(data).sections, link: "online" });
      };
    })
      .catch(() => false)
      .finally(() => {
        clearTimeout(timer);
        this.#socket = null;
        if (!socket) return;
        socket.onmessage = null;
        socket.close();
      });
  }

  /** Resolves to the state of the link once polling fails. */
  async #overPolls() {
    try {
      for (let since = 0; ; await sleep(POLL_PAUSE_MS)) {
        const response = await fetch(this.#url("view", { since }), { signal: within(SILENT_AFTER_MS) });
        if (!response.ok) return response.status === 403 ? "refused" : "offline";
        const { version, sections } = await response.json();
        since = version;
        this.#update({ ...sections, link: "online" });
      }
    } catch {
      return "offline";
    }
  }

  async #post() {
    this.#postAgain = true;
    if (this.#posting) return;
    this.#posting = true;
    while (this.#postAgain && this.#queue.length) {
      [this.#postAgain, this.#postedAt] = [false, performance.now()];
      const messages = this.#queue.splice(0);
      await this.command("send", { messages }, { signal: within(SILENT_AFTER_MS) }).catch(() => {
        [this.#queue, this.#postAgain] = [[{ leave: true }], true]; // the gesture under way has a hole in it now
        return sleep(RETRY_MS);
      });
      if (this.view.link !== "online") this.#queue = [];
    }
    this.#posting = false;
  }
}
