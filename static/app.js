// Keeps an open page current. Every page also works without this.
"use strict";

const POLL_MS = 2000;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Typed text outlives an error page or a new sign-in, until its tab is closed.
const draftOf = (field) => `${location.pathname} ${field.id} ${field.form.elements.digest.value}`;

function prepare(root) {
  const { lang } = document.documentElement;
  const format = new Intl.DateTimeFormat(lang === "en" ? "en-GB" : lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of all("time[datetime]", root)) {
    time.title = time.textContent;
    time.textContent = format.format(new Date(time.dateTime));
  }
  for (const field of all("[data-keep]", root)) field.value = sessionStorage.getItem(draftOf(field)) ?? field.value;
  // Counted from the server's figure, because a phone's clock may be wrong.
  for (const left of all("[data-seconds-left]", root)) {
    left.dataset.until = Date.now() + left.dataset.secondsLeft * 1000;
  }
}

function countDown(words) {
  for (const left of all("[data-until]")) {
    const minutes = Math.floor((left.dataset.until - Date.now()) / 60000);
    left.classList.toggle("soon", minutes < 5);
    if (minutes < 1) left.textContent = words.lastMinute;
    else if (minutes < 120) left.textContent = words.minutes.replace("#", minutes);
    else left.textContent = words.hours.replace("#", Math.floor(minutes / 60));
  }
}

// Swaps a region for its new version, keeping focus, open folds and typed text.
function replace(region, fresh) {
  const focused = document.activeElement?.id;
  const twin = (element) => fresh.querySelector(`#${CSS.escape(element.id)}`) ?? {};
  for (const fold of all("details[id]", region)) twin(fold).open = fold.open;
  for (const field of all("textarea[id]", region)) twin(field).value = field.value;
  prepare(fresh);
  region.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  if (fresh.dataset.announce !== region.dataset.announce) {
    document.getElementById("announcer").textContent = fresh.dataset.announce;
  }
}

// A plan that somebody has edited must not slide under the finger. The tap is refused, and then shows it.
function hasOtherPlan(region, fresh) {
  const [shown, now] = [region, fresh].map((one) => one.querySelector(".verdicts")?.elements.digest.value);
  return shown && now && shown !== now;
}

async function refresh(header) {
  const pulse = await fetch("/pulse");
  if (pulse.redirected) return location.assign(location.pathname + location.search);
  if (!pulse.ok) throw new Error(pulse.statusText);
  if ((await pulse.text()) === header.dataset.pulse) return;
  const html = await (await fetch(location.href)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  header.dataset.pulse = page.querySelector("[data-pulse]").dataset.pulse;
  document.title = page.title;
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh && fresh.dataset.live !== region.dataset.live && !hasOtherPlan(region, fresh)) replace(region, fresh);
  }
}

async function watch(header) {
  const offline = document.getElementById("offline");
  for (;;) {
    countDown(header.dataset);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    offline.hidden = await refresh(header).then(() => true, () => false);
  }
}

// A second tap would only be told that the first had already decided.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  for (const copy of all("[data-copy-of]", form)) copy.value = document.getElementById(copy.dataset.copyOf).value;
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 8000);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-keep]")) sessionStorage.setItem(draftOf(target), target.value);
});

// An action's page without the field shows that the decision has arrived.
if (document.getElementById("action") && !document.getElementById("comment")) {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(location.pathname)) sessionStorage.removeItem(key);
}

prepare(document);
const header = document.querySelector("[data-pulse]");
if (header) watch(header);
