// Turns spans into pixels. A canvas call per span would be too slow for a million of them.

/** Spans narrower than this many pixels are not drawn singly. */
const NARROW = 3;
/** In a row of at least THIN pixels, even the briefest span is STUB pixels high. */
const THIN = 10,
    STUB = 3;

const PALETTE = [WAITING, ...new Set([...Object.values(CATEGORIES).map(kind => kind.colour), ...USER_COLOURS])];
const WAITING_INK = 0,
    DIMMED_INK = PALETTE.length;

function toPixel(colour) {
    return new Uint32Array(Uint8Array.of(...channelsOf(colour), 255).buffer)[0];
}

/**
 * A picture of the time from `from` to `to`. Where a column of pixels covers many spans, it is a stacked bar of the
 * share of each colour, so that the area of a colour tells its time at every zoom.
 */
class Raster {
    static #scratch = document.createElement("canvas");

    /** `inks` holds each region's index in the palette. */
    constructor(width, height, from, to, inks) {
        Object.assign(this, { width, height, from, to, inks, scale: width / (to - from) });
        this.pixelOfInk = [...PALETTE, theme.dimmed].map(toPixel);
        this.outside = toPixel(theme.outside);
        this.image = new ImageData(width, height);
        this.pixels = new Uint32Array(this.image.data.buffer);
        // How much of each column is covered: by each ink that has been used, and by all.
        this.shares = [];
        this.totals = new Float32Array(width);
    }

    x(time) {
        return clamp((time - this.from) * this.scale, 0, this.width);
    }

    fill(left, right, top, bottom, pixel) {
        const first = Math.round(left),
            last = Math.round(right);
        for (let y = Math.max(0, top); y < Math.min(this.height, bottom); y++) {
            this.pixels.fill(pixel, y * this.width + first, y * this.width + last);
        }
    }

    /** Paints a row, and returns the indexes of the spans that are wide enough to stand alone. */
    paintRow(row, top, bottom) {
        const wide = this.gather(row, NARROW);
        this.stack(top, bottom, 1);
        for (const i of wide) {
            const ink = this.inks[row.region[i]],
                left = this.x(row.start[i]),
                edge = this.x(row.end[i]);
            const right = edge - left > 6 ? edge - 1 : edge;
            this.fill(left, right, top, bottom, this.pixelOfInk[ink]);
            if (ink !== DIMMED_INK && row.wait[i] > 0) {
                const waited = Math.min(right, this.x(row.start[i] + row.wait[i]));
                const below = top + Math.min(4, (bottom - top) >> 2);
                this.fill(left, waited, below, bottom, this.pixelOfInk[WAITING_INK]);
            }
        }
        return wide;
    }

    /** Adds the row's spans that are narrower than `limit` to the shares, and returns the indexes of the others. */
    gather(row, limit) {
        const { start, end, wait, region } = row,
            wide = [];
        for (let i = firstEndingAfter(row, this.from); i < start.length && start[i] < this.to; i++) {
            if ((end[i] - start[i]) * this.scale >= limit) {
                wide.push(i);
                continue;
            }
            const ink = this.inks[region[i]],
                waited = ink === DIMMED_INK ? start[i] : start[i] + wait[i];
            if (waited > start[i]) this.#share(this.x(start[i]), this.x(waited), WAITING_INK);
            this.#share(this.x(waited), this.x(end[i]), ink);
        }
        return wide;
    }

    #share(left, right, ink) {
        const shares = (this.shares[ink] ??= new Float32Array(this.width));
        for (let x = left | 0; x < right; x++) {
            const share = Math.min(right, x + 1) - Math.max(left, x);
            shares[x] += share;
            this.totals[x] += share;
        }
    }

    /** Paints the shares, which came from `rows` rows, and forgets them. */
    stack(top, bottom, rows) {
        const { shares, totals, pixels, pixelOfInk, width, height } = this,
            isThin = bottom - top < THIN;
        const used = shares.flatMap((_, ink) => ink);
        for (let x = 0; x < width; x++) {
            if (totals[x] === 0) continue;
            // A thin row rounds each column differently, so that small shares show on average. A tall one shows a stub.
            const unit = Math.max((bottom - top) / rows, isThin ? 0 : STUB / totals[x]),
                golden = x * 0.618034;
            let level = isThin ? golden - Math.floor(golden) : 0.5,
                y = bottom - 1;
            for (let i = 0; i < used.length; i++) {
                level += shares[used[i]][x] * unit;
                for (const stop = Math.max(top, bottom - (level | 0)); y >= stop; y--) {
                    if (y >= 0 && y < height) pixels[y * width + x] = pixelOfInk[used[i]];
                }
            }
        }
        shares.forEach(columns => columns.fill(0));
        totals.fill(0);
    }

    drawOn(pen, left) {
        const scratch = Object.assign(Raster.#scratch, { width: this.width, height: this.height });
        scratch.getContext("2d").putImageData(this.image, 0, 0);
        pen.drawImage(scratch, left, 0);
    }
}
