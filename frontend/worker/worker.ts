// The service worker: it opens the app with no network, takes what other apps share, and shows pushes.
import { onClick, onPush, type Push } from './notifications.ts';
import { asset, dropOtherBuilds, keepShell, page, savedCopy } from './offline.ts';
import { receive, shared } from './sharing.ts';

declare const self: ServiceWorkerGlobalScope;

/** Where a browser has routes, these go straight to the host, without waking this worker. */
const UNTOUCHED = ['/api/*', '/events', '/upload'];

interface InstallEvent extends ExtendableEvent {
  addRoutes?(rules: { condition: { urlPattern: string }; source: 'network' }[]): Promise<void>;
}

self.addEventListener('install', (event: InstallEvent) => {
  const routed = event.addRoutes?.(UNTOUCHED.map((urlPattern) => ({ condition: { urlPattern }, source: 'network' })));
  event.waitUntil(Promise.all([keepShell(), routed]).then(() => self.skipWaiting()));
});

self.addEventListener('activate', (event) => {
  // With the preload, a page does not wait for this worker to start.
  event.waitUntil(
    Promise.all([dropOtherBuilds(), self.registration.navigationPreload?.enable(), self.clients.claim()]),
  );
});

function answer(event: FetchEvent): Promise<Response> | undefined {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (origin !== location.origin) return;
  if (request.method !== 'GET') return pathname === '/share' ? receive(request) : undefined;
  if (request.mode === 'navigate') return page(event);
  if (pathname.startsWith('/assets/')) return asset(event);
  if (pathname.startsWith('/saved/')) return savedCopy(request);
  if (pathname.startsWith('/shared/')) return shared(request);
}

self.addEventListener('fetch', (event) => {
  const response = answer(event);
  if (response) event.respondWith(response);
});

self.addEventListener('push', (event) => event.waitUntil(onPush(event.data?.json() as Push)));
self.addEventListener('notificationclick', (event) => event.waitUntil(onClick(event.notification, event.action)));
