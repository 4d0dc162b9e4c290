import { type createBrowserRouter, RouterProvider } from "react-router";
import { BackendProvider } from "@/hooks/useBackend";
import { Providers } from "./Providers";

export function App({ router }: { router: ReturnType<typeof createBrowserRouter> }) {
  return (
    <Providers>
      <BackendProvider>
        <RouterProvider router={router} />
      </BackendProvider>
    </Providers>
  );
}
