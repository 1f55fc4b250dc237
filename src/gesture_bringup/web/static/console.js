import { complain, setUpModes, setUpRobot } from "./controls.js";
import { byId, html, percent, spoken, write } from "./dom.js";
import { Link } from "./link.js";
import { setUpMirrorCheck } from "./mirror.js";
import { drawPath, drawSkeleton, drawTrace } from "./plots.js";
import { setUpDemonstration } from "./task.js";
import { Teaching } from "./teach.js";
import { setUpTimedTakes } from "./timed.js";

const MAX_PATH = 3000;
const TRAIL_FRAMES = 30;
const SHOWN_TASKS = 4;

const link = new Link();
const teaching = new Teaching(link);
const path = [];
let skeletons = [];

const meter = (label, share) =>
  html(
    "li",
    {},
    html("span", {}, label),
    html("progress", { value: share, "aria-label": label }),
    html("b", {}, percent(share)),
  );

link.watch(["skeleton", "body"], ({ skeleton, body }) => {
  skeletons = [...skeletons.slice(-TRAIL_FRAMES), skeleton];
  if (body) drawSkeleton(byId("skeleton"), skeletons, body);
  const absent = skeleton ? "Nobody in view" : "No camera";
  write("skeleton-note", byId("skeleton").childElementCount ? "" : absent);
});

link.watch(["trace"], ({ trace }) => {
  if (trace) drawTrace(byId("trace"), trace);
  const wasHeard = byId("trace").childElementCount > 0;
  write("trace-note", trace || wasHeard ? "" : "No phone");
  write("trace-state", wasHeard && !trace ? "Silent now" : "");
});

link.watch(["progress", "events"], ({ progress, events = [] }) => {
  const [name, values] = progress?.[0] ?? [];
  const last = events.at(-1);
  write("gesture", spoken(name ?? last?.gesture ?? "None yet"));
  write("gesture-detail", name ? `Under way, ${percent(values.share)} done` : last ? "Last recognised" : "");
  byId("gesture").classList.toggle("muted", !name && !last);
  byId("progress").value = name ? Number(values.share) || 0 : Number(Boolean(last));
});

link.watch(["events"], ({ events = [] }) => {
  const rows = events.map(({ at, gesture, sensors = "", confidence }) => {
    const time = new Date(1000 * at).toLocaleTimeString([], { hourCycle: "h23" });
    const cells = [spoken(gesture), sensors.replace("skeleton", "camera"), percent(confidence), time];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  byId("events").replaceChildren(...rows.reverse());
});

link.watch(["belief"], ({ belief }) => {
  if (!belief?.length) return;
  const [[, { task, next_gesture: next, none }], ...tasks] = belief;
  const shares = tasks.map(([name, { share }]) => [spoken(name), Number(share)]).sort((a, b) => b[1] - a[1]);
  const shown = [...shares.slice(0, SHOWN_TASKS), ["none of these", Number(none)]];
  byId("belief").replaceChildren(...shown.map(([label, share]) => meter(label, share)));
  write(
    "task",
    task ? `${spoken(task)}${next ? `, likely next: ${spoken(next)}` : ""}` : "No task under way",
  );
});

link.watch(["pose"], ({ pose }) => {
  write("path-note", pose ? "" : "No odometry");
  if (!pose) return;
  const [x, y, heading] = pose;
  const last = path.at(-1);
  if (!last || Math.hypot(x - last[0], y - last[1]) > 0.01) path.push(pose);
  if (path.length > MAX_PATH) path.shift();
  const step = drawPath(byId("path"), [...path, pose]);
  const degrees = Math.round((Math.atan2(Math.sin(heading), Math.cos(heading)) * 180) / Math.PI);
  write("pose", `x ${x.toFixed(2)} m, y ${y.toFixed(2)} m, heading ${degrees}°`);
  write("grid", `Grid ${step} m`);
});

link.watch(["battery"], ({ battery: { share = null, volts = null } = {} }) => {
  const parts = [share === null ? "" : percent(share), volts === null ? "" : `${volts.toFixed(1)} V`].filter(
    Boolean,
  );
  write("battery", parts.length ? `Battery ${parts.join(", ")}` : "");
});

link.watch(["pilot"], ({ pilot }) =>
  write("profile", pilot?.profile ? `Profile: ${spoken(pilot.profile)}` : ""),
);

link.watch(["performer"], ({ performer = [] }) => {
  byId("performer").hidden = !performer.length;
  const buttons = performer.map((gesture) => {
    const onclick = () => link.command("perform", { gesture }).catch(complain);
    return html("button", { onclick }, spoken(gesture));
  });
  byId("gestures").replaceChildren(...buttons);
});

setUpRobot(link);
setUpModes(link);
setUpTimedTakes(link, teaching);
setUpDemonstration(link, teaching);
setUpMirrorCheck(link);
link.run();
