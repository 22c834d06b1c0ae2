package io.tutti.internal.tracing.report;

import static io.tutti.internal.tracing.read.MadeUpTrace.WORLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.format.RankStatus.Ending;
import io.tutti.internal.tracing.read.Archive;
import io.tutti.internal.tracing.read.MadeUpTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("browser")
class PageTest {
    private static final String HOSTILE = "</script><img src=x onerror=\"document.title='run'\"> &amp; \\ 🎻";
    private static final int MS = 1_000_000;
    private static final Map<String, Object> LEFT = Map.of("button", "left", "buttons", 1, "clickCount", 1);

    @TempDir
    static Path directory;

    private static Browser browser;
    private static Path exchange;

    @BeforeAll
    static void start() throws IOException {
        MadeUpTrace trace = new MadeUpTrace(directory.resolve("<img src=x>"), 2);
        int comm = trace.comm(HOSTILE, 0, 1);
        trace.rank(0).enter(0, HOSTILE, Role.CODE).leave(60 * MS).send(60 * MS, 61 * MS, 1, comm, 2048);
        trace.rank(1).receive(20 * MS, 80 * MS, 0, comm, 2048);
        trace.thread(1, HOSTILE).enter(0, "turn\u202eback\n", Role.CODE).leave(100 * MS);
        exchange = pageOf(trace);
        browser = new Browser(Files.createDirectory(directory.resolve("profile")));
    }

    @BeforeEach
    void useAWideLightScreen() throws IOException {
        browser.emulate(1400, "light");
    }

    @AfterEach
    void sawNoErrors() {
        assertThat(browser.errors).isEmpty();
    }

    @AfterAll
    static void stop() throws Exception {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void namesStayText() throws IOException {
        open(exchange);
        assertThat(textOf("#calls")).contains(HOSTILE, "turn\\u202eback\\u000a");

        browser.mouse("mouseMoved", "#lanes", 0.6, 0.5, Map.of());
        assertThat(textOf("#tooltip"))
                .contains(
                        "MPI_Recv",
                        "Waited 40.0 ms for rank 0 (late sender)",
                        "From rank 0: 2,048 B, tag 7, " + HOSTILE);
        browser.mouse("mouseMoved", "#lanes", 0.02, 0.9, Map.of());
        assertThat(textOf("#tooltip")).contains("Rank 1, thread " + HOSTILE);
        assertThat(browser.valueOf("document.title")).isEqualTo("<img src=x> · Tutti report");
        assertThat(browser.valueOf("document.images.length")).isEqualTo(0);
    }

    @Test
    void zoomsAndPans() throws IOException {
        open(exchange);
        assertThat(textOf("#view")).isEqualTo("100 ms in view, from 0 ms to 100 ms.");
        browser.press("w");
        assertThat(textOf("#view")).isEqualTo("50.0 ms in view, from 25.0 ms to 75.0 ms.");
        browser.press("d");
        assertThat(textOf("#view")).isEqualTo("50.0 ms in view, from 35.0 ms to 85.0 ms.");

        browser.mouse("mousePressed", "#lanes", 0.3, 0.5, LEFT);
        browser.mouse("mouseMoved", "#lanes", 0.99, 0.5, LEFT);
        browser.mouse("mouseReleased", "#lanes", 0.99, 0.5, Map.of("button", "left"));
        assertThat(textOf("#view")).isEqualTo("50.0 ms in view, from 0.0 ms to 50.0 ms.");

        browser.mouse("mouseWheel", "#lanes", 0.5, 0.5, Map.of("deltaX", 0, "deltaY", -200));
        await("!document.querySelector('#view').value.startsWith('50')");
        assertThat(textOf("#view")).startsWith("25.0 ms in view");

        // Rank 1 waits throughout the middle of the run, so its lane is red there.
        String pixel = "(c => [...c.getContext('2d').getImageData(c.width / 2, c.height * 0.6, 1, 1).data])(lanes)";
        browser.press("0");
        assertThat(browser.valueOf(pixel)).isEqualTo(List.of(0xee, 0x6a, 0x62, 0xff));
    }

    @Test
    void leadsFromAWaitToItsPlaceInTheTimeline() throws IOException {
        open(exchange);
        assertThat(textOf("#finding")).contains("Rank 0 was waited for most: 40.0 ms");
        assertThat(textOf("#traffic tbody")).isEqualTo("0\t1\t1\t2,048 B\t2,048 B");
        assertThat(textOf("#waits tbody")).isEqualTo("1\t0\tMPI_Recv\tlate sender\t1\t40.0 ms");
        browser.press("w");
        browser.press("w");

        browser.valueOf("document.querySelector('#waits tbody button').click()");

        assertThat(textOf("#view")).startsWith("100 ms in view");
    }

    @Test
    void anArrowCanBePointedAt() throws IOException {
        open(exchange);

        browser.mouse("mouseMoved", "#lanes", acrossAt(0.7), 0.35, Map.of());

        assertThat(textOf("#tooltip"))
                .contains("Message from rank 0 to rank 1", "2,048 B, tag 7, " + HOSTILE, "received 20.0 ms later");
    }

    @Test
    void theKeyboardReachesLanesCallsMessagesAndCells() throws IOException {
        open(exchange);
        browser.valueOf("scroller.focus()");
        browser.press("ArrowDown");
        assertThat(textOf("#details")).startsWith("Rank 0, thread main");
        browser.press("ArrowDown");
        assertThat(textOf("#details")).startsWith(HOSTILE);
        browser.press("ArrowDown");
        assertThat(textOf("#details")).startsWith("MPI_Send");
        browser.press("Enter");
        assertThat(textOf("#view")).startsWith("2.00 ms in view");
        browser.press("m");
        assertThat(textOf("#details")).startsWith("Message from rank 0 to rank 1");

        browser.valueOf("document.querySelector('#traffic-matrix canvas').focus()");
        browser.press("ArrowRight");
        assertThat(textOf("#tooltip")).isEqualTo("2,048 B\nFrom rank 0 to rank 1");
        assertThat(textOf("#view")).endsWith("from 59.50 ms to 61.50 ms.");
    }

    @Test
    void aNarrowScreenShowsWholeNamesAndDetailsOnATap() throws IOException {
        browser.emulate(400, "light");
        open(exchange);
        assertThat(browser.valueOf("document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        assertThat(browser.valueOf("[...document.querySelectorAll('.name')].filter(name => name.innerText"
                        + ".startsWith('MPI_')).map(name => name.scrollWidth <= name.clientWidth"
                        + " && name.clientHeight < 30)"))
                .isEqualTo(List.of(true, true, true, true));

        browser.tap("#lanes", 0.55, 0.55);
        await("details.innerText.startsWith('MPI_Recv')");
        browser.tap("#traffic-matrix canvas", 0.75, 0.4);
        await("!tooltip.hidden && tooltip.innerText.startsWith('2,048 B')");
    }

    @Test
    void followsTheSystemsDarkModeWhileItIsOpen() throws IOException {
        open(exchange);
        String outsideMpi = "[...lanes.getContext('2d').getImageData(lanes.width - 200, 165, 1, 1).data].join()";
        assertThat(browser.valueOf(outsideMpi)).isEqualTo("238,241,245,255");

        browser.emulate(1400, "dark");

        await(outsideMpi + " === '41,49,61,255'");
        assertThat(browser.valueOf("getComputedStyle(document.body).backgroundColor"))
                .isEqualTo("rgb(17, 21, 27)");
    }

    @Test
    void theHeadlineOfAFailedJobLeadsToTheRankThatNeverCame() throws IOException {
        Path root = directory.resolve("failed");
        MadeUpTrace trace = new MadeUpTrace(root, 3);
        trace.rank(0).receive(0, 6 * MS, 1, WORLD, 8).enter(10 * MS, "MPI_Recv", Role.POINT_TO_POINT);
        trace.rank(0).seenWaiting(10 * MS, 90 * MS, MadeUpTrace.need("", 2)).ended(100 * MS, Ending.EXITED);
        trace.rank(1).send(5 * MS, 6 * MS, 0, WORLD, 8).ended(7 * MS, Ending.CLOSED);
        trace.rank(2).enter(0, HOSTILE, Role.CODE).ended(80 * MS, Ending.KILLED);
        Files.writeString(root.resolve("traces.outcome"), HOSTILE);
        open(pageOf(trace));

        assertThat(textOf("#failure")).endsWith("Rank 2 never came: rank 0 waited 0.090 s for it.");
        assertThat(textOf("#finding")).doesNotContain("Rank 1");
        assertThat(textOf("#notes")).contains("The launcher said: " + HOSTILE);
        assertThat(textOf("#waits tbody")).startsWith("0\t2\tMPI_Recv\tnever came\t1\t90.0 ms");

        browser.valueOf("document.querySelector('#failure button').click()");

        assertThat(textOf("#details"))
                .contains("Rank 2: killed, last seen at 0.080 s, outside MPI in the region " + HOSTILE);
        assertThat(browser.valueOf("document.images.length")).isEqualTo(0);
    }

    /** The fraction of the width of the lanes, names included, at which a fraction of the time in view lies. */
    private static double acrossAt(double time) throws IOException {
        double names = 212 / ((Number) browser.valueOf("lanes.clientWidth")).doubleValue();
        return names + time * (1 - names);
    }

    @Test
    void looksPastTheStartOfAJob() throws IOException {
        MadeUpTrace trace = new MadeUpTrace(directory.resolve("start"), 1);
        trace.rank(0).enter(0, "MPI_Init", Role.FUNCTION).leave(800 * MS).send(850 * MS, 950 * MS, 0, WORLD, 8);
        trace.rank(0).enter(1000 * MS, "MPI_Finalize", Role.FUNCTION).leave(1200 * MS);
        open(pageOf(trace));

        assertThat(textOf("#view")).isEqualTo("110 ms in view, from 845 ms to 955 ms.");
        assertThat(textOf("#figures")).contains("In MPI\n50.0%");
        assertThat(textOf("#finding")).contains("MPI_Send is the costliest call, with 50.0% of");
    }

    @Test
    void showsManyRanksAndNoEvents() throws IOException {
        MadeUpTrace ring = new MadeUpTrace(directory.resolve("ring"), 300);
        for (int rank = 0; rank < 299; rank++) {
            ring.rank(rank + 1).receive(0, rank + 1, rank, WORLD, 8);
            ring.rank(rank).send(rank, rank + 1, rank + 1, WORLD, 8);
        }
        open(pageOf(ring));
        assertThat(textOf("#figures")).contains("Ranks\n300", "Messages\n299");

        open(pageOf(new MadeUpTrace(directory.resolve("empty"), 1)));
        assertThat(textOf("#finding")).isEqualTo("The trace holds no MPI calls between init and finalize.");
        assertThat(textOf("body")).doesNotContain("NaN", "undefined");
    }

    private static Path pageOf(MadeUpTrace trace) throws IOException {
        Path archive = trace.write();
        return Files.writeString(
                archive.resolve("report.html"),
                Report.of(Archive.open(archive), Duration.ZERO).html());
    }

    private static void open(Path page) throws IOException {
        browser.open(page);
        await("!document.querySelector('#finding').innerText.startsWith('Loading')");
    }

    /** Each look takes a frame. */
    private static void await(String condition) throws IOException {
        while (!browser.valueOf(condition).equals(true)) {
            assertThat(browser.errors).isEmpty();
        }
    }

    private static String textOf(String selector) throws IOException {
        return browser.valueOf("document.querySelector('" + selector + "').innerText")
                .toString()
                .strip();
    }
}
