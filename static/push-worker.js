// Shows a push message, and opens its link or the preferences page.
"use strict";

self.addEventListener("push", (event) => {
  const data = event.data.json();
  const actions = [{ action: "preferences", title: data.preferences_label }];
  event.waitUntil(self.registration.showNotification(data.title, { body: data.body, actions, data }));
});

self.addEventListener("notificationclick", (event) => {
  const { url, preferences_url } = event.notification.data;
  event.notification.close();
  event.waitUntil(clients.openWindow(event.action === "preferences" ? preferences_url : url));
});
