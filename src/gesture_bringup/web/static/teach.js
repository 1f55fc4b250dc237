// Teaching gestures: the form, and the takes with their advice. Each page records takes in its own way.
import { advise, byId, html, points, spoken, svg } from "./dom.js";

export const IDLE_S = 10;
const IDLE = "_idle";
const key = (name) => name.trim().split(/\s+/).join("_").toLowerCase();

function drawing(sketch) {
  const path = sketch.map(([x, y]) => [x, -y]);
  return svg(
    "svg",
    { viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": true },
    svg("polyline", { points: points(path), class: "stroke" }),
    svg("circle", { cx: path[0][0], cy: path[0][1], r: 0.13, class: "dot" }),
  );
}

export class Teaching {
  #link;
  #named = new Set(); // gestures that have takes, or will have once the server has answered
  #wasNamed = false;
  #saved = null; // the take that the status line is about
  #requests = Promise.resolve();

  constructor(link) {
    this.#link = link;
    link.watch(["lessons", "actions"], ({ lessons, actions }) => {
      if (actions && byId("action").length === 1) {
        byId("action").append(...actions.map(([label, action]) => new Option(label, action)));
      }
      if (lessons) this.#showLessons(lessons);
    });
    byId("gesture-name").oninput = () => this.#followName();
    byId("action").onchange = () => {
      if (!this.#named.has(key(this.#name))) return; // it goes with the first take
      this.request("action", { gesture: this.#name, action: this.#action }, () => "Action saved.");
    };
  }

  get #name() {
    return byId("gesture-name").value;
  }

  get #action() {
    return byId("action").value || null;
  }

  say(text, kind) {
    advise("teach-status", text, kind);
  }

  /** Whether a take could be saved. If not, the user is told why. */
  isReady() {
    if (this.#name.trim()) return true;
    this.say("Type a name for the gesture first.", "problem");
    byId("gesture-name").focus();
    return false;
  }

  /** `take` is the samples, or what the server should record. */
  saveTake(take, waiting) {
    this.#named.add(key(this.#name));
    this.#wasNamed = true;
    const body = { ...take, gesture: this.#name, action: this.#action };
    const success = (saved) => {
      this.#saved = saved;
      return this.#savedInWords();
    };
    return this.request("take", body, success, waiting);
  }

  saveIdle(take, waiting) {
    return this.request("take", { ...take, idle: true }, () => "Saved the idle motion.", waiting);
  }

  /** Requests go one after another. Resolves to whether this one worked. */
  request(command, body, success, waiting = "Saving…") {
    this.say(waiting);
    const done = this.#requests
      .then(() => this.#link.command(command, body))
      .then((answer) => [true, answer.warning || success(answer), answer.warning ? "problem" : "good"])
      .catch((error) => [false, error.message, "problem"])
      .then(([worked, text, kind]) => {
        if (this.#requests === done || kind === "problem") this.say(text, kind);
        return worked;
      });
    return (this.#requests = done);
  }

  /** The advice may come before the answer that the take is saved, or after it. */
  #savedInWords() {
    const { gesture, file } = this.#saved;
    const lesson = this.#link.view.lessons?.lessons.find(({ takes }) =>
      takes.some((take) => take.file === file),
    );
    return `Saved a take of ${spoken(gesture)}. ${lesson?.advice ?? ""}`;
  }

  /** One gesture's action must never carry over to the next that is named. */
  #followName() {
    const lesson = this.#link.view.lessons?.lessons.find(({ gesture }) => key(gesture) === key(this.#name));
    if (lesson || this.#wasNamed) byId("action").value = this.#choiceFor(lesson?.action)[1];
    this.#wasNamed = this.#named.has(key(this.#name));
  }

  /** An action that was written into the file by hand is none of the choices, and is left as it is. */
  #choiceFor(words) {
    return this.#link.view.actions.find((choice) => choice[2] === words) ?? [words || "No action chosen", ""];
  }

  #showLessons({ lessons, idle, problems }) {
    lessons.forEach(({ gesture }) => this.#named.add(key(gesture)));
    if (this.#saved && byId("teach-status").textContent.startsWith("Saved a take")) {
      this.say(this.#savedInWords(), "good");
    }
    const newest = (lesson) => lesson.takes.at(-1).file;
    const latestFirst = [...lessons].sort((a, b) => newest(b).localeCompare(newest(a)));
    const focused = document.activeElement.getAttribute("aria-label");
    byId("lessons").replaceChildren(
      ...problems.map((problem) => html("li", { class: "advice", "data-kind": "problem" }, problem)),
      ...latestFirst.map((lesson) => this.#card(lesson)),
      ...(idle.length
        ? [html("li", { class: "card" }, html("h3", {}, "Idle motion"), this.#takes(IDLE, idle))]
        : []),
    );
    const buttons = [...byId("lessons").querySelectorAll("button")];
    buttons.find((button) => button.getAttribute("aria-label") === focused)?.focus();
  }

  #card({ gesture, takes, action, enough, advice }) {
    const onclick = () => {
      byId("gesture-name").value = gesture;
      this.#followName();
      byId("gesture-name").scrollIntoView({ block: "nearest" });
    };
    const edit = html("button", { class: "small", "aria-label": `Edit ${spoken(gesture)}`, onclick }, "Edit");
    const title = html("h3", {}, spoken(gesture));
    const kind = takes.some(({ unlike }) => unlike) ? "problem" : enough ? "good" : "";
    return html(
      "li",
      { class: "card" },
      html("header", {}, title, html("span", { class: "muted" }, this.#choiceFor(action)[0]), edit),
      this.#takes(gesture, takes),
      html("p", { class: "advice", "data-kind": kind }, advice),
    );
  }

  #takes(gesture, takes) {
    const tiles = takes.map(({ file, sketch, unlike }, index) => {
      const label = `Delete take ${index + 1} of ${spoken(gesture).trim()}`;
      const onclick = () => this.request("delete", { gesture, file }, () => "Deleted the take.");
      const caption = html("span", {}, `${index + 1}${unlike ? " odd" : ""}`);
      const remove = html("button", { "aria-label": label, onclick }, "×");
      return html("li", { class: unlike ? "unlike" : "" }, drawing(sketch), caption, remove);
    });
    return html("ol", { class: "takes" }, ...tiles);
  }
}
