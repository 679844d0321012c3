// A form with `data-passkey` gets a challenge from that address, and is sent with the device's answer.
"use strict";

const toBytes = (text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
const toText = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

async function askDevice(publicKey) {
  publicKey.challenge = toBytes(publicKey.challenge);
  const withIds = [publicKey.user, publicKey.allowCredentials, publicKey.excludeCredentials].flat();
  for (const one of withIds) if (one) one.id = toBytes(one.id);
  const { id, type, response } = await navigator.credentials[publicKey.user ? "create" : "get"]({ publicKey });
  const names = ["clientDataJSON", "attestationObject", "authenticatorData", "signature", "userHandle"];
  const fields = names.filter((name) => response[name]).map((name) => [name, toText(response[name])]);
  return { id, rawId: id, type, response: Object.fromEntries(fields) };
}

async function sendWithPasskey(form, button) {
  const fields = new FormData(form);
  if (button?.name) fields.set(button.name, button.value);
  const asked = await fetch(form.dataset.passkey, { method: "POST", body: new URLSearchParams(fields) });
  // Without a challenge the form goes as it is, and the server says what is wrong.
  if (asked.ok && !asked.redirected) {
    const { ticket, options } = await asked.json();
    fields.set("passkey", JSON.stringify({ ticket, credential: await askDevice(options) }));
  }
  // The page may have replaced the form in the meantime, and what was confirmed is what counts.
  const copy = Object.assign(document.createElement("form"), { method: "post", action: form.action, hidden: true });
  for (const [name, value] of fields) copy.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.body.appendChild(copy).submit();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.passkey || event.defaultPrevented || submitter?.hasAttribute("data-no-passkey")) return;
  event.preventDefault();
  const problem = document.getElementById("passkey-problem");
  problem.hidden = true;
  sendWithPasskey(form, submitter).catch(() => {
    form.ariaBusy = null;
    problem.hidden = false;
    problem.scrollIntoView({ block: "center" });
  });
});
