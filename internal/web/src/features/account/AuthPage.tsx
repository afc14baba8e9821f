import type { ReactNode } from "react";
import logo from "@/ui/logo.svg";
import "./account.css";

export function AuthPage({ title, lead, children }: { title: string; lead?: ReactNode; children?: ReactNode }) {
  return (
    <main className="auth-page">
      <title>{title}</title>
      <img src={logo} alt="" width={40} height={40} />
      <header>
        <h1>{title}</h1>
        {lead && <p className="faint">{lead}</p>}
      </header>
      {children}
    </main>
  );
}
