const POLL_MILLISECONDS = 1000;

const untilNextPoll = () => new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
const $ = (selector) => document.querySelector(selector);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Children that are strings become text, never markup. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function formatNumber(value) {
  return value == null ? "" : d3.format(Math.abs(value) >= 100 ? ".0f" : ".3~r")(value);
}

function statusBadge(status, count = "") {
  const signs = { ok: "✓", partial: "◐", text_only: "¶", failed: "✕" };
  return make(
    "span",
    { className: `status ${status}` },
    `${signs[status]} ${count} ${status.replace("_", " ")}`,
  );
}

function showAlert(text) {
  $("#alert span").textContent = text;
  $("#alert").hidden = !text;
}
$("#alert button").onclick = () => showAlert("");

/** The open recording and the rater's name are in the address, so that they survive a reload. */
const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  return `#${new URLSearchParams(Object.entries({ ...route(), ...changes }).filter(([, value]) => value))}`;
}
