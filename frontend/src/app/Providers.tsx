import { Provider as HintProvider } from "@radix-ui/react-tooltip";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ThemeProvider } from "@/hooks/useTheme";
import { ToastProvider } from "@/hooks/useToasts";
import { LanguageProvider } from "@/i18n/language";

function createQueryClient(): QueryClient {
  // The server is on this machine, so it answers even when the browser believes that it is offline.
  const networkMode = "always";
  return new QueryClient({
    defaultOptions: {
      // Files change under a closed page, so what it showed is forgotten rather than shown again stale.
      queries: { networkMode, retry: false, refetchOnWindowFocus: false, gcTime: 2000 },
      mutations: { networkMode },
    },
  });
}

export function Providers({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <LanguageProvider>
        <ThemeProvider>
          <ToastProvider>
            <HintProvider delayDuration={150} disableHoverableContent>
              {children}
            </HintProvider>
          </ToastProvider>
        </ThemeProvider>
      </LanguageProvider>
    </QueryClientProvider>
  );
}
