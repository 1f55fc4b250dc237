import { complain, isTeaching, setUpModes, setUpRobot } from "./controls.js";
import { byId, html, percent, sleep, spoken, write } from "./dom.js";
import { setUpHold } from "./hold.js";
import { Link } from "./link.js";
import { keepAwake, now, startMotion } from "./motion.js";
import { isDemonstrating, setUpDemonstration } from "./task.js";
import { IDLE_S, Teaching } from "./teach.js";

const SHORTEST_HOLD_S = 0.2; // the recognizer passes over a shorter one
const MAX_TAKE_S = 30;
// A message costs the computer more than its samples do. The button does not wait for the next.
const [REPORT_S, HANDS_FREE_REPORT_S] = [0.045, 0.025];
const VERDICT_MS = 1000;
const HOW_TO = "Hold the button, draw in the air, and let go.";

const link = new Link();
const teaching = new Teaching(link);
let started = false;
let heldSince = null; // while a gesture for the recognizer is held
let take = null; // the samples, while a take or idle motion is recorded
let verdictTimer;
let reportedAt = -Infinity;
const unsent = [];

const recordsTakes = () => isTeaching() && !isDemonstrating();
const handsFree = () => byId("hands-free").checked;
const otherDrives = () => (link.view.phone?.driver ?? link.page) !== link.page;

/** Sends the new samples, and the state of the button. */
function report({ urgent = true } = {}) {
  const samples = unsent.splice(0);
  if (document.hidden || !started) return;
  reportedAt = now();
  const motion = { sent: reportedAt, samples, cut: handsFree() ? "spotter" : "button", heldSince };
  link.send({ motion }, { urgent });
}

function onSample(sample) {
  if (take && sample[0] - (take[0]?.[0] ?? Infinity) > MAX_TAKE_S) {
    cancelHold();
    teaching.say(`A take may last up to ${MAX_TAKE_S} seconds.`, "problem");
  }
  take?.push(sample);
  unsent.push(sample);
  if (now() - reportedAt >= (handsFree() ? HANDS_FREE_REPORT_S : REPORT_S)) report({ urgent: false });
}

function showGesture(title, detail) {
  clearTimeout(verdictTimer);
  write("gesture", title);
  write("gesture-detail", detail);
}

const cancelHold = setUpHold(byId("hold"), {
  pressed() {
    if (recordsTakes()) {
      if (take || !teaching.isReady()) return false;
      take = [];
      teaching.say("Recording…");
    } else {
      if (handsFree() || otherDrives()) return false;
      heldSince = now();
      report();
      showGesture("…", "Let go when the gesture is done.");
    }
    return true;
  },
  released() {
    if (heldSince === null) {
      teaching.saveTake({ samples: take }).then((saved) => saved && navigator.vibrate?.(40));
      take = null;
      return;
    }
    const tapped = now() - heldSince < SHORTEST_HOLD_S;
    heldSince = null;
    report();
    if (tapped) return showGesture("Keep it held", HOW_TO);
    showGesture("…", "");
    verdictTimer = setTimeout(() => {
      showGesture("Not recognised", "Try again, or teach it.");
      navigator.vibrate?.([30, 60, 30]);
    }, VERDICT_MS);
  },
  cancelled() {
    if (heldSince === null) {
      take = null;
      teaching.say("That take was interrupted, and not saved.", "problem");
      return;
    }
    link.send({ stop: true }); // half a gesture must not be judged
    heldSince = null;
    showGesture("Cancelled", "");
  },
});

function showPad({ phone } = link.view) {
  let hint = "";
  if (phone?.app) hint = phone.problem || `The motion comes from ${phone.app}.`;
  else if (otherDrives()) hint = "Another phone is driving. You can still stop the robot.";
  else if (started && phone?.lagging) hint = "The network is too slow: the motion arrives too late to use.";
  write("hint", hint);
  byId("start").hidden = started || Boolean(phone?.app);
  byId("hold").hidden = !started;
  byId("idle").disabled = !started;
  const driving = handsFree() ? "Hands-free: just gesture" : "Hold to gesture";
  write("hold", recordsTakes() ? "Hold to record a take" : driving);
  byId("hold").setAttribute("aria-disabled", !recordsTakes() && (handsFree() || otherDrives()));
}

byId("start").onclick = async () => {
  byId("start").disabled = true;
  try {
    await startMotion(onSample);
    started = true;
    keepAwake();
    showGesture("Ready", HOW_TO);
    showPad();
    byId("hold").focus();
  } catch (error) {
    complain(error);
  }
  byId("start").disabled = false;
};

byId("idle").onclick = async () => {
  if (take) return;
  const samples = (take = []);
  for (let left = IDLE_S; left > 0 && isTeaching(); left--) {
    teaching.say(`Move as you do between gestures: ${left} s`);
    await sleep(1000);
  }
  take = null;
  if (isTeaching()) teaching.saveIdle({ samples });
};

byId("hands-free").onchange = () => {
  cancelHold();
  showPad();
};

// Sent on showing as well: a page can be frozen before its message leaves, and its clock with it.
function onVisibility() {
  unsent.length = 0;
  cancelHold();
  if (started) link.send({ leave: true });
}
document.addEventListener("visibilitychange", onVisibility);
addEventListener("pagehide", onVisibility);

new MutationObserver(() => {
  cancelHold();
  showPad();
}).observe(document.body, { attributes: true });

link.onGesture(({ gesture, confidence }) => {
  if (recordsTakes()) return;
  showGesture(spoken(gesture), `${percent(confidence)} sure`);
  navigator.vibrate?.(60);
  byId("verdict").animate({ transform: ["scale(1.12)", "none"] }, 250); // an iPhone cannot vibrate
});
link.watch(["phone"], showPad);
link.watch(["vocabulary"], ({ vocabulary = [] }) => {
  const known = vocabulary.filter(([, { sensors }]) => sensors?.includes("phone"));
  byId("vocabulary").replaceChildren(...known.map(([name]) => html("li", {}, spoken(name))));
});

setUpRobot(link, cancelHold);
setUpModes(link);
setUpDemonstration(link, teaching);
link.run();
