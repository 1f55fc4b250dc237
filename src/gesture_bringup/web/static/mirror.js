// A mirrored camera swaps left and right. Raising the right hand shows whether the source declares it rightly.
import { advise, byId } from "./dom.js";

const HELD_MS = 600;
const GIVE_UP_MS = 20000;
const VERDICTS = {
  right: ["That is your right hand: mirroring is set correctly.", "good"],
  left: ["That looks like your left hand. If it was your right, add --mirrored or take it away.", "problem"],
  none: ["No single raised hand was seen.", "problem"],
};

/** A hand that is out of the picture is not raised. */
function raisedHand(skeleton, joints) {
  const height = (name) => skeleton?.[joints.indexOf(name)][1] ?? NaN;
  const lift = (side) => height(`hand_${side}`) - (height(`shoulder_${side}`) || height(`elbow_${side}`));
  const raised = ["left", "right"].filter((side) => lift(side) > 0);
  return raised.length === 1 ? raised[0] : null;
}

export function setUpMirrorCheck(link) {
  let timer;
  byId("mirror").onclick = () => {
    const began = performance.now();
    let [hand, since] = [null, began];
    advise("mirror-status", "Raise your right hand above your shoulder.");
    clearInterval(timer);
    timer = setInterval(() => {
      const [raised, now] = [raisedHand(link.view.skeleton, link.view.body?.joints), performance.now()];
      if (raised !== hand) [hand, since] = [raised, now];
      if ((hand && now - since > HELD_MS) || now - began > GIVE_UP_MS) {
        clearInterval(timer);
        advise("mirror-status", ...VERDICTS[hand ?? "none"]);
      }
    }, 50);
  };
}
