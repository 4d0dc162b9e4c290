import logo from "/public/logo.svg";
import { Outlet, ScrollRestoration } from "react-router";
import { contents } from "@/api/standalone";
import { Preferences } from "@/components/layout/TopBar";
import { Disclosure } from "@/components/ui/Disclosure";
import { Toaster } from "@/components/ui/Toaster";
import { useStandaloneMessages } from "@/i18n/standalone";
import { formatTime } from "@/lib/format";
import "@/components/layout/layout.css";
import "./standalone.css";

function Colophon() {
  const t = useStandaloneMessages();
  const { release, created_at_ms, licenses } = contents();
  return (
    <footer className="page-width colophon muted small">
      <p>{t.saved(release, formatTime(created_at_ms))}</p>
      <Disclosure title={t.licenses}>
        <pre lang="en">{licenses}</pre>
      </Disclosure>
    </footer>
  );
}

export function StandaloneShell() {
  return (
    <>
      <header className="masthead top-bar">
        <div className="page-width">
          <span className="brand">
            <img src={logo} alt="" width={26} height={26} />
            Snake Lab
          </span>
          <Preferences />
        </div>
      </header>
      <main className="page-width stack">
        <Outlet />
      </main>
      <Colophon />
      <Toaster />
      <ScrollRestoration />
    </>
  );
}
