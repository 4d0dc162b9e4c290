import { Outlet, ScrollRestoration } from "react-router";
import { Toaster } from "@/components/ui/Toaster";
import { useRecipes } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { Banners } from "./Banners";
import { TopBar } from "./TopBar";
import "./layout.css";

export function Shell() {
  const t = useMessages();
  // Asked for at once, so that the slow first answer is there before anyone reaches Start.
  useRecipes();
  return (
    <>
      <header className="masthead">
        <a className="skip-link" href="#content">
          {t.nav.skip}
        </a>
        <TopBar />
        <Banners />
      </header>
      <main id="content" className="page-width stack" tabIndex={-1}>
        <Outlet />
      </main>
      <Toaster />
      <ScrollRestoration getKey={({ pathname }) => pathname} />
    </>
  );
}
