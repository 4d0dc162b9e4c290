import { Compass } from "lucide-react";
import { PageHeader } from "@/components/layout/PageHeader";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { useMessages } from "@/i18n/language";

export function NotFoundPage() {
  const t = useMessages().nav;
  return (
    <>
      <PageHeader title="404" />
      <div className="card">
        <Placeholder icon={Compass} title={t.notFound}>
          <LinkButton to="/">{t.stages}</LinkButton>
        </Placeholder>
      </div>
    </>
  );
}
