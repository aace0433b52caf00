import { lazy } from "react";
import { Route, Switch } from "wouter";
import { useSession } from "./api/session";
import { SearchPage } from "./search/SearchPage";
import { Layout } from "./shell/Layout";
import { NotFoundPage } from "./shell/NotFoundPage";
import { RequireRole } from "./shell/RequireRole";
import { SignInPage } from "./shell/SignInPage";
import { LoadError } from "./ui/LoadError";

// Search is the first page that people see, so every other one is fetched when it is opened.
const ActivityPage = lazy(() => import("./activity/ActivityPage"));
const AddPage = lazy(() => import("./add/AddPage"));
const IdentifyPage = lazy(() => import("./identify/IdentifyPage"));
const ListeningTestPage = lazy(() => import("./evaluation/ListeningTestPage"));
const PrecisionPage = lazy(() => import("./evaluation/PrecisionPage"));
const RecordingPage = lazy(() => import("./recording/RecordingPage"));
const SettingsPage = lazy(() => import("./settings/SettingsPage"));
const SimilarPage = lazy(() => import("./similar/SimilarPage"));

export function App() {
  const session = useSession();
  if (session.data === null) return <SignInPage />;
  if (!session.data) {
    return (
      <main className="page">
        <LoadError what="Earmark" query={session} level={1} />
      </main>
    );
  }
  return (
    <Layout>
      <Switch>
        <Route path="/" component={SearchPage} />
        <Route path="/recordings/:id">{({ id }) => <RecordingPage key={id} id={id} />}</Route>
        <Route path="/similar" component={SimilarPage} />
        <Route path="/similar/precision">
          <RequireRole role="contributor">
            <PrecisionPage />
          </RequireRole>
        </Route>
        <Route path="/similar/listening" component={ListeningTestPage} />
        <Route path="/identify" component={IdentifyPage} />
        <Route path="/add">
          <RequireRole role="curator">
            <AddPage />
          </RequireRole>
        </Route>
        <Route path="/activity">
          <RequireRole role="curator">
            <ActivityPage />
          </RequireRole>
        </Route>
        <Route path="/settings" component={SettingsPage} />
        <Route component={NotFoundPage} />
      </Switch>
    </Layout>
  );
}
