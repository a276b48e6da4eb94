// Lets the site work offline. A browser allows that only over HTTPS, or on this machine.
navigator.serviceWorker?.register(new URL("../offline.js", document.currentScript.src)).catch(() => {});
