import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { formatCount } from "@/ui/display/format";
import "@/ui/layout/tabs.css";
import { Comments } from "@/features/card/comments/Comments";
import type { FieldProps } from "@/features/card/use-field";
import { CardHistory } from "./CardHistory";
import "./activity.css";

export function Activity(props: FieldProps) {
  const { id, comment_count } = props.card;
  return (
    <Tabs className="tabs card-activity">
      <TabList aria-label="Activity">
        <Tab id="comments">Comments {comment_count > 0 && <small>{formatCount(comment_count)}</small>}</Tab>
        <Tab id="history">History</Tab>
      </TabList>
      <TabPanel id="comments">
        <Comments {...props} />
      </TabPanel>
      <TabPanel id="history">
        <CardHistory cardId={id} />
      </TabPanel>
    </Tabs>
  );
}
