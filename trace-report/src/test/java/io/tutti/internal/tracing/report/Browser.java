package io.tutti.internal.tracing.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValueFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;

/** Headless Chromium with one page, driven by its DevTools protocol through a pipe. */
final class Browser implements AutoCloseable {
    /** The errors and uncaught exceptions that pages have reported. */
    final List<String> errors = new ArrayList<>();

    private final Process process;
    private final Scanner replies;
    private final Map<String, Object> session = new HashMap<>();
    private int calls;

    Browser(Path profile) throws IOException {
        // Chromium wants the pipe as descriptors 3 and 4, which only a shell can give it.
        List<String> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" 3<&0 4>&1 </dev/null >&2", "sh"));
        command.add(System.getProperty("tutti.chromium", "chromium"));
        command.addAll(List.of("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"));
        command.addAll(List.of("--disable-background-networking", "--disable-component-update"));
        command.addAll(List.of("--remote-debugging-pipe", "--window-size=1400,1000", "--user-data-dir=" + profile));
        if (new UnixSystem().getUid() == 0) {
            command.add("--no-sandbox");
        }
        process = new ProcessBuilder(command)
                .redirectError(profile.resolve("stderr").toFile())
                .start();
        replies = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
        String target =
                call("Target.createTarget", Map.of("url", "about:blank")).getString("targetId");
        Config attached = call("Target.attachToTarget", Map.of("targetId", target, "flatten", true));
        session.put("sessionId", attached.getString("sessionId"));
        for (String domain : List.of("Page", "Runtime", "Log")) {
            call(domain + ".enable", Map.of());
        }
    }

    void open(Path page) throws IOException {
        send("Page.navigate", Map.of("url", page.toUri().toString()));
        receiveUntil("method", "Page.loadEventFired");
    }

    /** The value of an expression, once the page has drawn what it was asked to. */
    Object valueOf(String expression) throws IOException {
        String drawn = "new Promise(requestAnimationFrame).then(() => (" + expression + "))";
        Config result =
                call("Runtime.evaluate", Map.of("expression", drawn, "awaitPromise", true, "returnByValue", true));
        if (result.hasPath("exceptionDetails")) {
            throw new AssertionError(result.getConfig("exceptionDetails"));
        }
        return result.hasPath("result.value") ? result.getAnyRef("result.value") : null;
    }

    /** Pretends to be a screen of that width, with a system that prefers "light" or "dark". */
    void emulate(int width, String scheme) throws IOException {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
        call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
        call(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    void press(String key) throws IOException {
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key));
    }

    /** A mouse event at fractions of an element's width and height. */
    void mouse(String type, String selector, double across, double down, Map<String, Object> details)
            throws IOException {
        Map<String, Object> event = new HashMap<>(details);
        event.putAll(pointOf(selector, across, down));
        event.put("type", type);
        call("Input.dispatchMouseEvent", event);
    }

    /** A finger's tap at fractions of an element's width and height. */
    void tap(String selector, double across, double down) throws IOException {
        valueOf("document.querySelector('" + selector + "').scrollIntoView({block: 'center'})");
        List<Object> points = List.of(pointOf(selector, across, down));
        call("Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", points));
        call("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    private Map<String, Object> pointOf(String selector, double across, double down) throws IOException {
        List<?> point =
                (List<?>) valueOf("(box => [box.x + %s * box.width, box.y + %s * box.height])".formatted(across, down)
                        + "(document.querySelector('" + selector + "').getBoundingClientRect())");
        return Map.of("x", point.get(0), "y", point.get(1));
    }

    private Config call(String method, Map<String, Object> parameters) throws IOException {
        send(method, parameters);
        return receiveUntil("id", calls).getConfig("result");
    }

    private void send(String method, Map<String, Object> parameters) throws IOException {
        Map<String, Object> message = new HashMap<>(session);
        message.putAll(Map.of("id", ++calls, "method", method, "params", parameters));
        String json = ConfigValueFactory.fromMap(message).render(ConfigRenderOptions.concise());
        process.getOutputStream().write((json + "\0").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    private Config receiveUntil(String field, Object value) {
        while (replies.hasNext()) {
            String json = replies.next();
            Config message = ConfigFactory.parseString(json);
            if (message.hasPath("error")
                    || message.hasPath("params.exceptionDetails")
                    || json.contains("\"level\":\"error\"")) {
                errors.add(json);
            }
            if (message.hasPath(field) && message.getAnyRef(field).equals(value)) {
                return message;
            }
        }
        throw new AssertionError("Chromium has ended. Is it on the PATH, or named by -Dtutti.chromium?");
    }

    /** Chromium ends when its pipe does. */
    @Override
    public void close() throws IOException, InterruptedException {
        List<ProcessHandle> helpers = process.descendants().toList();
        process.getOutputStream().close();
        if (!process.waitFor(10, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
        helpers.forEach(ProcessHandle::destroyForcibly);
    }
}
