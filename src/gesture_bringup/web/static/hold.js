// A button that is held, by a finger, the mouse, Space or Enter.

const KEYS = [" ", "Enter"];

/** `pressed` returns false to refuse. Returns a function that ends a hold without `released`. */
export function setUpHold(button, { pressed, released, cancelled }) {
  let holder = null; // a pointer's id, or a key
  const begin = (who) => {
    if (holder !== null || !pressed()) return;
    holder = who;
    button.classList.add("held");
  };
  const end = (who, outcome) => {
    if (holder === null || who !== holder) return;
    holder = null;
    button.classList.remove("held");
    outcome();
  };
  const cancel = () => end(holder, cancelled);

  button.onpointerdown = (event) => {
    begin(event.pointerId);
    if (event.isTrusted) button.setPointerCapture(event.pointerId); // a thumb slides while the arm swings
  };
  button.onpointerup = (event) => end(event.pointerId, released);
  button.onpointercancel = (event) => end(event.pointerId, cancelled);
  button.onkeydown = (event) => KEYS.includes(event.key) && !event.repeat && begin(event.key);
  button.onkeyup = (event) => end(event.key, released);
  button.onblur = () => KEYS.includes(holder) && cancel();
  button.oncontextmenu = (event) => event.preventDefault(); // a long press would open it
  return cancel;
}
