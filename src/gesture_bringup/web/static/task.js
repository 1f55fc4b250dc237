// Teaching a task by doing it: the gestures that are recognised meanwhile become one demonstration.
import { byId, html, spoken, write } from "./dom.js";

/** `body[data-demonstrating]` is present while gestures are being collected. */
export function setUpDemonstration(link, teaching) {
  let steps = null;
  const show = (next) => {
    steps = next;
    document.body.toggleAttribute("data-demonstrating", steps !== null);
    write("demonstrate", steps ? "Cancel demonstration" : "Start demonstration");
    byId("save-task").disabled = !steps?.length;
    const chips = (steps ?? []).map((gesture, index) => {
      const onclick = () => show(steps.filter((_, other) => other !== index));
      const label = `Remove step ${index + 1}, ${spoken(gesture)}`;
      return html(
        "li",
        {},
        html("button", { class: "small", "aria-label": label, onclick }, `${spoken(gesture)} ×`),
      );
    });
    byId("steps").replaceChildren(...chips);
  };
  link.onGesture(({ gesture }) => steps && show([...steps, gesture]));
  byId("drive").addEventListener("click", () => show(null));
  byId("demonstrate").onclick = () => {
    show(steps ? null : []);
    teaching.say(steps ? "Perform the task's gestures in order, then save it." : "");
  };
  byId("save-task").onclick = async () => {
    const body = { task: byId("task-name").value, gestures: steps };
    if (await teaching.request("task", body, ({ task }) => `Saved a demonstration of ${spoken(task)}.`))
      show(null);
  };
}

export const isDemonstrating = () => document.body.hasAttribute("data-demonstrating");
