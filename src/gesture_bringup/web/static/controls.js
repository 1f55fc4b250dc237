// What both pages have: the robot's state, Arm, Stop, and the switch between driving and teaching.
import { byId, write } from "./dom.js";

const NOTICE_MS = 6000;
const LINK_STATES = {
  connecting: ["off", "Connecting", ""],
  offline: ["off", "Offline", "The link to the computer is lost. Trying again."],
  refused: ["off", "Offline", "This address is out of date or incomplete. Use the one in the terminal."],
};

let noticeTimer;

/** Show why something failed, for a while. */
export function complain(error) {
  write("notice", error.message);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => write("notice", ""), NOTICE_MS);
}

function robotState({ link, pilot }) {
  if (link !== "online") return LINK_STATES[link];
  if (!pilot) return ["off", "No pilot", "Waiting for the pilot node."];
  if (pilot.moving === "true") return ["moving", "Moving", pilot.action];
  return pilot.armed === "true"
    ? ["armed", "Armed", pilot.reason || "Waiting for a gesture."]
    : ["disarmed", "Disarmed", pilot.reason.replace(/^Disarmed\. /, "")];
}

/** `halted()` is called just before a stop is sent. */
export function setUpRobot(link, halted = () => {}) {
  const armed = () => link.view.pilot?.armed === "true";
  const stop = () => {
    halted();
    link.stop().catch(complain);
  };
  link.watch(["link", "pilot"], (view) => {
    const [kind, title, reason] = robotState(view);
    byId("robot").dataset.state = kind;
    write("state", title);
    write("reason", reason);
    write("arm", armed() ? "Disarm" : "Arm");
    byId("arm").classList.toggle("primary", !armed());
    byId("arm").disabled = view.link !== "online" && !armed(); // a Disarm may still get through
  });
  byId("arm").onclick = () => {
    write("notice", "");
    link.command(armed() ? "disarm" : "arm").catch(complain);
  };
  // A finger stops the robot as it lands. A key or a screen reader makes only a click.
  byId("stop").onpointerdown = stop;
  byId("stop").onclick = (event) => event.detail === 0 && stop();
  addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop());
}

/** The mode is `body[data-mode]`, which the style sheet acts on. */
export function setUpModes(link) {
  const tell = () => link.send({ teaching: isTeaching() && !document.hidden });
  for (const mode of ["drive", "teach"]) {
    byId(mode).onclick = () => {
      document.body.dataset.mode = mode;
      for (const other of ["drive", "teach"]) byId(other).setAttribute("aria-pressed", other === mode);
      tell();
    };
  }
  link.watch(["link"], (view) => {
    tell();
    // A stack without a gesture folder has no actions to choose from, and cannot be taught.
    if (view.link === "online") byId("teach").parentNode.hidden = !view.actions;
  });
  document.addEventListener("visibilitychange", tell);
  setInterval(tell, 1000); // a post may have been lost
}

export const isTeaching = () => document.body.dataset.mode === "teach";
