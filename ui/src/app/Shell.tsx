import { Group } from "@mantine/core";
import { Link, Outlet, useLocation } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { useCan } from "@/api/permissions";
import { useToken } from "@/api/session";
import { AccountMenu } from "@/features/accounts/AccountMenu";
import { SignIn } from "@/features/accounts/SignIn";
import { QuickSearch } from "@/features/catalog/QuickSearch";

import { NAVIGATION } from "./navigation";
import { Preferences } from "./Preferences";
import classes from "./Shell.module.css";

/** Sign-in stands in for any page, so the address is kept. */
export function Shell() {
  const token = useToken();
  return token ? <Frame key={token} /> : <SignIn />;
}

function Frame() {
  const { t } = useTranslation();
  const can = useCan();
  const isAsset = useLocation({ select: ({ pathname }) => pathname.startsWith("/assets/") });
  return (
    <div className={classes.shell}>
      <header className={classes.header}>
        <a href="#content" className={classes.skip}>
          {t("nav.skip")}
        </a>
        <Link to="/" className={classes.brand} aria-label="Catchment">
          <img src="/logo.svg" alt="" width={28} height={28} />
          <span>Catchment</span>
        </Link>
        <QuickSearch />
        <Group gap={2} wrap="nowrap" justify="end">
          <Preferences />
          <AccountMenu />
        </Group>
      </header>
      <nav className={classes.rail} aria-label={t("nav.main")}>
        {NAVIGATION.filter(({ needs }) => can(needs)).map(({ to, label, icon: Icon }) => (
          <Link
            key={to}
            to={to}
            className={classes.item}
            data-within={(isAsset && to === "/catalog") || undefined}
          >
            <Icon size={19} strokeWidth={1.8} />
            {t(`nav.${label}`)}
          </Link>
        ))}
      </nav>
      <main id="content" className={classes.main} tabIndex={-1}>
        <Outlet />
      </main>
    </div>
  );
}
