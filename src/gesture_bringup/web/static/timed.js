// Whoever teaches a camera stands far from the keyboard, so the console's takes are counted in and timed.
import { isTeaching } from "./controls.js";
import { byId, sleep, write } from "./dom.js";
import { IDLE_S } from "./teach.js";

const COUNTDOWN_S = 3;

export function setUpTimedTakes(link, teaching) {
  async function record(seconds, save) {
    const { skeleton, trace } = link.view;
    const live = [skeleton && "skeleton", trace && "phone"].filter(Boolean);
    const sensors = byId("sensor").value ? byId("sensor").value.split(" ") : live.slice(0, 1);
    if (!sensors.length) return teaching.say("Neither a camera nor a phone is sending motion.", "problem");
    if (byId("cue").textContent) return;
    for (let left = COUNTDOWN_S; left > 0 && isTeaching(); left--) {
      write("cue", String(left));
      await sleep(1000);
    }
    if (isTeaching()) {
      write("cue", "Go");
      const over = setTimeout(() => write("cue", "Done"), 1000 * seconds);
      byId("cue").animate({ backgroundSize: ["0% 8px", "100% 8px"] }, 1000 * seconds);
      await save({ seconds, sensors });
      clearTimeout(over);
    }
    write("cue", "");
  }

  byId("record").onclick = () => {
    if (!teaching.isReady()) return;
    record(Number(byId("seconds").value), (take) => teaching.saveTake(take, "Recording…"));
  };
  byId("idle").onclick = () =>
    record(IDLE_S, (take) => teaching.saveIdle(take, "Move as you do between gestures."));
}
