// Units, colours and the few ways in which anything gets into the page. Times are nanoseconds.

const FONT = "11px system-ui, sans-serif";
const WAITING = "#ee6a62";

/** The colours that page.css gives for the light or the dark scheme. Canvases must be drawn again when they change. */
const theme = {};
const onThemeChange = (scheme => listener => scheme.addEventListener("change", listener))(
    matchMedia("(prefers-color-scheme: dark)"),
);

function readTheme() {
    const style = getComputedStyle(document.documentElement);
    const names = "ink faint surface border accent alarm outside dimmed traffic-low traffic-high waits-low waits-high";
    for (const name of names.split(" ")) theme[name] = style.getPropertyValue(`--${name}`).trim();
}
readTheme();
onThemeChange(readTheme);

const channelsOf = colour => [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));

const CATEGORIES = {
    POINT_TO_POINT: { label: "Point to point", colour: "#4a90e2" },
    COLLECTIVE: { label: "Collective", colour: "#f2b53a" },
    ONE_SIDED: { label: "One-sided", colour: "#35b39a" },
    FILE: { label: "File", colour: "#a583dd" },
    COMPLETION: { label: "Wait, test", colour: "#86c5ee" },
    OTHER: { label: "Other calls", colour: "#8d99a8" },
    LIFECYCLE: { label: "Init, finalize", colour: "#c9c2b6" },
    USER: { label: "Your regions", colour: "#b9dcae" },
};
const USER_COLOURS = [CATEGORIES.USER.colour, "#d7e6a3", "#a7d8c8", "#cfe3cf", "#9fcb9a"];

/** By their codes in Cause.java. */
const CAUSES = ["late sender", "late receiver", "late at a collective", "never came"];
const NEVER_CAME = 3;

const byId = id => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);

const formatCount = count => count.toLocaleString("en-US");
const formatShare = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
const formatTime = time => withUnit(time, 1000, ["ns", "µs", "ms", "s"]);
const formatBytes = bytes => `${bytes.toLocaleString("en-US", { maximumFractionDigits: 1 })} B`;
const abbreviateBytes = bytes => withUnit(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);

function withUnit(value, base, units) {
    let unit = 0;
    for (; value >= 999.5 && unit < units.length - 1; unit++) value /= base;
    return `${unit === 0 || value >= 100 ? Math.round(value) : value.toPrecision(3)} ${units[unit]}`;
}

/** A moment, with enough digits to tell it from one that is `step` away, in the unit that suits `scale`. */
function formatMoment(time, step, scale = time) {
    const power = clamp(Math.floor(Math.log10(Math.max(1, scale)) / 3), 0, 3);
    const digits = clamp(3 * power - Math.floor(Math.log10(step)), 0, 3 * power);
    return `${(time / 1000 ** power).toFixed(digits)} ${["ns", "µs", "ms", "s"][power]}`;
}

/** The smallest of 1, 2, 5, 10, 20... that is at least `least`. */
function roundStep(least) {
    const decade = 10 ** Math.floor(Math.log10(Math.max(1, least)));
    return decade * [1, 2, 5, 10].find(factor => factor * decade >= least);
}

/** Spells out the characters that would be invisible, or would turn the text around them. */
function legible(name) {
    const spell = character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return name.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, spell) || "(no name)";
}

/** Strings become text nodes. Nothing on this page is ever parsed as HTML. */
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

const swatch = colour => element("span", { className: "swatch", style: `background: ${colour}` });
const link = (onclick, ...children) => element("button", { className: "link", onclick }, ...children);
const nameOf = region => element("bdi", { className: "name", title: region.name }, region.name);

/** Clears a canvas, and returns a pen that draws on it in CSS pixels. */
function penFor(canvas, width, height) {
    const [across, down] = [width, height].map(length => Math.round(length * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const pen = canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    return Object.assign(pen, { font: FONT, textBaseline: "middle", imageSmoothingEnabled: false });
}

function write(pen, text, x, y, textAlign = "left", fillStyle = theme.faint) {
    Object.assign(pen, { textAlign, fillStyle }).fillText(text, x, y);
}

/** Shortens a text to a width. Returns "" if too little would be left. */
function fit(pen, text, width) {
    const characters = [...text.slice(0, 400)];
    const needed = pen.measureText(characters.join("")).width;
    if (needed <= width) return characters.join("");
    const kept = Math.floor((characters.length * width) / needed) - 2;
    return kept < 3 ? "" : characters.slice(0, kept).join("") + "…";
}
