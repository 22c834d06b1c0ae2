package io.tutti.internal.collectives.selection;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a rules file, Tutti's or MPICH's, and refuses a bad one with its line and the cause. */
final class RulesReader {
    static final String VERSION_KEY = "tutti_rules";
    static final int VERSION = 1;
    static final int MAX_BYTES = 1 << 20;
    static final int MAX_DEPTH = 32;

    private final String source;
    private final Map<String, String> environment;
    private boolean mpich = true;

    /** A key of a JSON object, without its spaces, and the keys of the object that is its value. */
    private record Key(String text, int line, List<Key> keys) {}

    RulesReader(String source, Map<String, String> environment) {
        this.source = source;
        this.environment = environment;
    }

    /** Reads the file that {@code source} names. An MPICH file holds one tree, of the given kind if there is one. */
    Map<RuleTree.Kind, RuleTree> readFile(RuleTree.@Nullable Kind kind) {
        try (InputStream in = Files.newInputStream(Path.of(source))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new MpiException(
                        ErrorClass.ARG, source + ": a rules file may have " + MAX_BYTES + " bytes at most");
            }
            return read(bytes, kind);
        } catch (NoSuchFileException e) {
            throw new MpiException(ErrorClass.NO_SUCH_FILE, source + ": no such rules file", e);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.IO, source + ": cannot read the rules file: " + e, e);
        }
    }

    Map<RuleTree.Kind, RuleTree> read(byte[] json, RuleTree.@Nullable Kind kind) {
        List<Key> keys = parse(json);
        Map<RuleTree.Kind, RuleTree> trees = new EnumMap<>(RuleTree.Kind.class);
        if (mpich) {
            RuleTree.Kind only = kind != null ? kind : kindOfFirstLeaf(keys);
            trees.put(only, new RuleTree(source, true, compile(keys, only, null, false)));
            return trees;
        }
        for (Key key : keys) {
            RuleTree.Kind section = section(key);
            if (trees.put(section, new RuleTree(source, false, compile(key.keys(), section, null, false))) != null) {
                throw refusal(key.line(), "a second section '" + key.text() + "'");
            }
        }
        return trees;
    }

    private RuleTree.Kind section(Key key) {
        for (RuleTree.Kind kind : RuleTree.Kind.values()) {
            if (kind.label().equals(key.text())) {
                return kind;
            }
        }
        throw refusal(key.line(), "'" + key.text() + "' is no section: compositions, node_algorithms or algorithms");
    }

    private static RuleTree.Kind kindOfFirstLeaf(List<Key> keys) {
        if (keys.isEmpty()) {
            return RuleTree.Kind.ALGORITHMS;
        }
        Key first = keys.get(0);
        return first.text().startsWith("composition=") ? RuleTree.Kind.COMPOSITIONS : kindOfFirstLeaf(first.keys());
    }

    private List<Key> parse(byte[] json) {
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw refusal(line(parser), "a rules file is one JSON object");
            }
            List<Key> keys = parseObject(parser, 1);
            if (parser.nextToken() != null) {
                throw refusal(line(parser), "text after the end of the rules");
            }
            return keys;
        } catch (JsonProcessingException e) {
            throw refusal(e.getLocation() == null ? 1 : e.getLocation().getLineNr(), e.getOriginalMessage());
        } catch (IOException e) {
            throw refusal(1, e.toString());
        }
    }

    private List<Key> parseObject(JsonParser parser, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw refusal(line(parser), "rules may be nested " + MAX_DEPTH + " deep at most");
        }
        List<Key> keys = new ArrayList<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String text = parser.currentName().replace(" ", "");
            int line = line(parser);
            JsonToken value = parser.nextToken();
            if (depth == 1 && text.equals(VERSION_KEY)) {
                if (!parser.getText().equals(String.valueOf(VERSION))) {
                    throw refusal(line, "format version " + parser.getText() + "; this Tutti reads version " + VERSION);
                }
                mpich = false;
            } else if (value == JsonToken.START_OBJECT) {
                keys.add(new Key(text, line, parseObject(parser, depth + 1)));
            } else {
                throw refusal(line, "the value of '" + text + "' must be an object, not " + parser.getText());
            }
        }
        return keys;
    }

    private List<RuleTree.Rule> compile(
            List<Key> keys, RuleTree.Kind kind, @Nullable CollectiveForm operation, boolean inter) {
        List<RuleTree.Rule> rules = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            Key key = keys.get(index);
            try {
                if (key.text().startsWith("algorithm=") || key.text().startsWith("composition=")) {
                    rules.add(new RuleTree.Leaf(target(key, kind, operation, inter), key.line()));
                } else if (key.keys().isEmpty() && operation != null) {
                    throw refusal(key.line(), "the test '" + Condition.parse(key.text()) + "' leads to nothing");
                } else if (key.text().startsWith("collective=") && operation == null) {
                    for (String label : new TreeSet<>(List.of(value(key).split(",", -1)))) {
                        CollectiveForm named = CollectiveForm.named(label);
                        rules.add(new RuleTree.Branch(Condition.on(named), compile(key.keys(), kind, named, inter)));
                    }
                } else {
                    Condition condition = condition(key, operation, index == keys.size() - 1);
                    boolean below = inter || key.text().equals("comm_type=inter");
                    rules.add(new RuleTree.Branch(condition, compile(key.keys(), kind, operation, below)));
                }
            } catch (IllegalArgumentException e) {
                throw refusal(key.line(), String.valueOf(e.getMessage()));
            }
        }
        return rules;
    }

    private Condition condition(Key key, @Nullable CollectiveForm operation, boolean last) {
        if (key.text().startsWith("collective=")) {
            throw refusal(key.line(), "'" + key.text() + "' stands inside another collective");
        }
        Condition condition = Condition.parse(key.text());
        if (!condition.subject().appliesTo(operation == null ? null : operation.collective())) {
            String where = operation == null ? "outside a collective" : "for " + operation.label();
            throw refusal(key.line(), "'" + condition + "' cannot be tested " + where);
        }
        if (mpich && condition.isAny() && !last) {
            throw refusal(key.line(), "'" + condition + "' must be the last key of its object");
        }
        if (mpich && condition.isBound() && last) {
            throw refusal(key.line(), "'" + condition + "' must be followed by a key for the other calls");
        }
        return condition;
    }

    private RuleTarget target(Key key, RuleTree.Kind kind, @Nullable CollectiveForm operation, boolean inter) {
        boolean composition = key.text().startsWith("composition=");
        if (operation == null) {
            throw refusal(key.line(), "'" + key.text() + "' stands outside a collective");
        }
        if (composition != (kind == RuleTree.Kind.COMPOSITIONS)) {
            throw refusal(key.line(), "'" + key.text() + "' stands among the rules for " + kind.label());
        }
        List<String> assignments = new ArrayList<>();
        for (Key parameter : key.keys()) {
            if (composition || !parameter.keys().isEmpty()) {
                throw refusal(parameter.line(), "'" + parameter.text() + "' is no parameter of " + value(key));
            }
            assignments.add(parameter.text());
        }
        return composition
                ? Composition.named(operation.collective(), value(key))
                : Catalog.find(operation, value(key), inter).tuned(assignments, environment);
    }

    private static String value(Key key) {
        return key.text().substring(key.text().indexOf('=') + 1);
    }

    private static int line(JsonParser parser) {
        return Math.max(1, parser.currentTokenLocation().getLineNr());
    }

    private MpiException refusal(int line, String cause) {
        return new MpiException(ErrorClass.ARG, source + ", line " + line + ": " + cause);
    }
}
