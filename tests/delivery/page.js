// Appended to a report of 2,000 tests with two failures. It uses the page as a person would, and leaves its verdict in
// the title.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)], text = (id) => document.getElementById(id).textContent;
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const expect = async (what, holds) => {
    for (let tries = 0; !holds(); tries++) {
      if (tries > 2000) throw new Error(what);
      await new Promise((resume) => setTimeout(resume, 10));
    }
  };
  try {
    await expect("failures come first", () => text("name") === "z/#1 <img src=x onerror=document.title=1>%");
    await expect("only rows in sight exist", () => all(".row").length > 10 && all(".row").length < 100);
    await expect("three images load", () => all("img").length === 3 && all("img").every((image) => image.naturalWidth === 32));
    const frame = all(".frame")[0], box = frame.getBoundingClientRect();
    frame.dispatchEvent(new PointerEvent("pointermove", { clientX: box.left + 1, clientY: box.top + 1 }));
    await expect("pixel values show", () => /expected at 0,0\n16 32 48 255actual at 0,0\n64 32 48 255/.test(text("loupe")));
    press("2");
    Object.assign(all("#slider")[0], { value: 25 }).dispatchEvent(new Event("input"));
    await expect("the slider clips", () => getComputedStyle(all(".slider img")[1]).clipPath.includes("25%"));
    press("3");
    await expect("blink animates", () => all(".blink img")[1].getAnimations().length === 1);
    press("4");
    await expect("the diff stands alone", () => all("img").length === 1 && all("img")[0].src.endsWith(".diff.png") && all("img")[0].width > 32);
    const width = all("img")[0].width;
    press("+");
    await expect("zoom enlarges", () => all("img")[0].width > width);
    press("j");
    await expect("j moves on", () => text("name") === "z/second" && text("commands").includes("--shot second"));
    all("#statuses button")[1].click();
    await expect("the status filter works", () => all(".row").length === 2);
    all("#statuses button")[0].click();
    Object.assign(all("#search")[0], { value: "many/1997" }).dispatchEvent(new Event("input"));
    await expect("the name filter works", () => all(".row").length === 1 && text("name") === "many/1997");
    document.title = "all is well";
  } catch (error) {
    document.title = `failed: ${error.message}`;
  }
})();
