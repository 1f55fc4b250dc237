// The phone's sensors as rows of seconds, m/s² with +9.8 upward, and rad/s.

const MIN_STEP_S = 0.007; // some browsers fire far faster than any gesture needs
const FIRST_SAMPLE_MS = 3000;

export const now = () => performance.now() / 1000;

// Every browser on iOS negates acceleration. An iPad calls itself a Mac, but no Mac has a touch screen.
// requestPermission is no sign of iOS: Chrome has it too.
const IOS =
  /iPhone|iPad|iPod/.test(navigator.userAgent) ||
  (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);

function sampleOf({ accelerationIncludingGravity: push, rotationRate: turn, interval }) {
  if (![push?.x, push?.y, push?.z].every(Number.isFinite)) return null;
  const intervalInSeconds = interval > 0 && interval < 0.5; // WebKit again, whatever it calls itself
  const sign = IOS || intervalInSeconds ? -1 : 1;
  const radians = [turn?.alpha, turn?.beta, turn?.gamma].map((degrees) => ((degrees ?? NaN) * Math.PI) / 180);
  const row = [now(), sign * push.x, sign * push.y, sign * push.z, ...radians];
  return row.map((value) => Math.round(value * 1e4) / 1e4); // JSON writes NaN as null
}

/** Must be called from a tap. Resolves at the first sample, or rejects with what to do about it. */
export async function startMotion(onSample) {
  if (!window.DeviceMotionEvent)
    throw new Error("This browser gives no motion. Open the https address on a phone.");
  const permission = await (DeviceMotionEvent.requestPermission?.() ?? "granted");
  if (permission !== "granted") {
    throw new Error("Motion was not allowed. Close the browser, open this address again, and choose Allow.");
  }
  return new Promise((resolve, reject) => {
    let newest = -Infinity;
    const listener = (event) => {
      const sample = sampleOf(event);
      if (!sample || sample[0] - newest < MIN_STEP_S) return;
      newest = sample[0];
      clearTimeout(timer);
      resolve();
      onSample(sample);
    };
    const timer = setTimeout(() => {
      removeEventListener("devicemotion", listener);
      reject(new Error("No motion arrives. Is this a phone, and may this site use its motion sensors?"));
    }, FIRST_SAMPLE_MS);
    addEventListener("devicemotion", listener);
  });
}

/** The browser drops the lock whenever the page is hidden. Without one, the screen sleeps and the robot halts. */
export function keepAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}
