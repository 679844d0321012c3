// Subscribes this browser to push messages, on the preferences page.
"use strict";

const push = document.getElementById("push");

async function subscribe() {
  const registration = await navigator.serviceWorker.register(push.dataset.worker);
  // The worker does not control this page, so `serviceWorker.ready` would never settle.
  while (!registration.active) await new Promise((resolve) => setTimeout(resolve, 50));
  const subscription = await registration.pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: push.dataset.key,
  });
  const { endpoint, keys } = subscription.toJSON();
  for (const [name, value] of Object.entries({ endpoint, ...keys })) push.elements[name].value = value;
  push.submit();
}

if (push && "serviceWorker" in navigator && "PushManager" in window) {
  push.hidden = false;
  push.querySelector("button").addEventListener("click", () =>
    subscribe().catch(() => (push.querySelector("[role=alert]").hidden = false)),
  );
}
