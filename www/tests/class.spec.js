import { strFromU8, unzipSync } from "fflate";

import { expect, test } from "./app.js";

const unzipped = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, own]) => [name, strFromU8(own)]));

async function setClass(app, roster, topics) {
  await app.click("Teach", /^Set a class/);
  await app.drop({ "roster.csv": roster });
  await expect(app.page.getByLabel(/^The roster/)).not.toHaveValue("");
  for (const topic of topics) await app.page.getByLabel(topic, { exact: true }).check();
  return app.download("Download the class");
}

test("a class goes from a roster, through a student's link and download, to the gradebook", async ({
  app,
  page,
}) => {
  await app.topic("Dominators");
  await app.set("Textbook", "Number from B1", true);
  const roster = "Student ID;Name\r\ns1;<b>One</b>\r\ns2;=Two\r\ns3;Three";
  const zip = await setClass(app, roster, ["Critical edges"]);
  await app.expectAccessible();
  const files = unzipped(zip);

  const student = await app.otherBrowser(files["students/s1/link.txt"].trim());
  await expect(student.page.getByText("To be handed in by s1")).toBeVisible();
  await student.box("dom(B2)").fill("B2");
  await student.box("dom(B2)").press("Enter");
  await student.box("dom(B1)").focus();
  await student.click("Block B1");
  await expect(student.box("dom(B1)")).toHaveValue("B1");
  await student.editor.press("x");
  await student.expectAccessible();
  await expect(student.page.getByText(/^(Check|Hint|Learn|Not yet)$/)).toHaveCount(0);
  await student.click("Next: Critical edges");
  await student.box("critical edges").fill(/critical edges = (.*)/.exec(files["keys/s1.txt"])[1]);
  await student.expectStored("critical edges");
  await student.page.reload();
  const answers = String(await student.download("Download my answers"));
  expect(answers).toMatch(/^student: s1\nexercise: \w{8}\nconventions: firstBlock=1\n/);

  await page.reload();
  await app.click("Teach", "Mark answers…");
  await page
    .getByLabel("Answer files")
    .setInputFiles({ name: "class.zip", mimeType: "", buffer: zip });
  const marks = page.getByRole("dialog", { name: "Marks: a class" });
  await expect(marks).toBeVisible();
  await app.drop({ "a.txt": answers, "b.txt": files["keys/s2.txt"], "c.txt": "\0" });
  await expect(marks.getByRole("list", { name: "Problems" })).toContainText(
    /c.txt cannot be read.*s3 has no file/,
  );
  await expect(marks).toContainText("1 of 2 got dom(B3) wrong");
  await app.expectAccessible();
  const rows = String(await app.download("Download the gradebook")).split(/\r?\n/);
  expect(rows[1]).toMatch(/^s1,<b>One<\/b>,,5,13,38,1,1,0,/);
  expect(rows[2]).toMatch(/^s2,'=Two,,13,13,100,/);
  const feedback = unzipped(await app.download("Download each student's feedback"));
  expect(feedback["s1.txt"]).toContain("dom(B2) should be {B1, B2}");
});

test("a large class shows its progress, and a bad roster its cause", async ({ app, page }) => {
  await page.evaluate(() => {
    window.shown = new Set();
    const note = () => window.shown.add(document.querySelector("dialog progress")?.value);
    new MutationObserver(note).observe(document.body, { subtree: true, attributes: true });
  });
  const zip = await setClass(
    app,
    Array.from({ length: 100 }, (_, nth) => `s${nth}`).join("\n"),
    [],
  );
  expect(await page.evaluate(() => [...window.shown])).toEqual(expect.arrayContaining([20, 80]));
  expect(Object.keys(unzipped(zip))).toHaveLength(402);
  await page.getByLabel(/^The roster/).fill("id\n7\n7");
  await app.click("Download the class");
  await expect(page.getByRole("alert")).toContainText("lines 2 and 3 both have 7");
});

test("setting a class opens on the roster, the ticked topic and the download", async ({
  app,
  page,
}) => {
  await app.topic("Linear scan");
  await page.setViewportSize({ width: 1280, height: 600 });
  await app.click("Teach", /^Set a class/);
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Linear scan", { exact: true })).toBeInViewport({ ratio: 1 });
  await expect(dialog.getByLabel(/^The roster/)).toBeInViewport({ ratio: 1 });
  await expect(dialog.getByRole("button", { name: /^Download/ })).toBeInViewport({ ratio: 1 });
});
