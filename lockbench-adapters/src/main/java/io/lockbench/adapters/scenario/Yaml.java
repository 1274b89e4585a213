package io.lockbench.adapters.scenario;

import io.lockbench.adapters.scenario.ScalarSyntax.Separator;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Parses YAML into nodes that record their line numbers. */
public final class Yaml {
    public static final int MAX_BYTES = 256 * 1024;

    static final int MAX_DEPTH = 16;

    private static final Set<String> NULL_LITERALS = Set.of("", "~", "null");

    /** Limits alias expansion, because a few lines of nested aliases can expand to gigabytes. */
    private static final int MAX_EXPANDED_SIZE = 16 * MAX_BYTES;

    /** The fixed overhead of a node in the expanded size, excluding its text. */
    private static final int NODE_SIZE = 16;

    private static final String MERGE_KEY = "<<";
    private static final String STANDARD_TAG_PREFIX = "tag:yaml.org,2002:";
    private static final Pattern CONFUSABLE_KEY =
            Pattern.compile("^%1$s|%1$s$|:%1$s|^%2$s.*%2$s$".formatted(Typography.INVISIBLE, Typography.CURLY_QUOTE));
    private static final Pattern LEADING_INVISIBLE = Pattern.compile("-?" + Typography.INVISIBLE);

    private record AnchoredNode(Node node, long expandedSize) {}

    private final YamlSource source;
    private final Iterator<Event> events;
    private final IntFunction<String> origin;
    private final Map<String, AnchoredNode> anchors = new HashMap<>();
    private long expandedSize;

    private Yaml(String text, IntFunction<String> origin) {
        this.source = new YamlSource(text);
        this.events =
                new Parse(LoadSettings.builder().build()).parseString(text).iterator();
        this.origin = origin;
    }

    static Node parseFile(String name, byte[] text) {
        if (text.length > MAX_BYTES) {
            throw new InvalidInputException(
                    "%s is larger than %s KiB, the limit for a scenario".formatted(name, MAX_BYTES / 1024));
        }
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(text))) {
            return new Yaml(reader.readAllAsString(), line -> line == 0 ? name : name + ":" + line).readDocument();
        } catch (IOException e) {
            throw createEncodingError(name, e);
        }
    }

    /** Parses an option's value as plain text, or as a YAML flow collection if it starts with a bracket or brace. */
    static Node parseOptionValue(String option, String text) {
        String value = text.strip();
        return value.startsWith("[") || value.startsWith("{")
                ? new Yaml(value, _ -> option).readDocument()
                : new Node.Scalar(NULL_LITERALS.contains(value) ? null : value, option);
    }

    private Node readDocument() {
        try {
            List<Node> documents = new ArrayList<>();
            while (events.hasNext()) {
                if (events.next() instanceof NodeEvent start) {
                    documents.add(readNode(start, formatLocation(start.getStartMark()), 0, Separator.NOT_IN_FLOW_LIST));
                }
            }
            documents.removeIf(Node::isEmpty);
            if (documents.size() > 1) {
                throw documents.get(1).createError("a second document starts here; a file must contain one scenario");
            }
            return documents.isEmpty() ? new Node.Scalar(null, origin.apply(0)) : documents.getFirst();
        } catch (MarkedYamlEngineException e) {
            throw createSyntaxError(e);
        } catch (ReaderException e) {
            throw new InvalidInputException("%s: has the control character U+%04X. Remove it, or save the file as UTF-8"
                    .formatted(origin.apply(source.findLineNumber(e.getCodePoint())), e.getCodePoint()));
        } catch (YamlEngineException e) {
            throw createEncodingError(origin.apply(0), e);
        }
    }

    private static InvalidInputException createEncodingError(String name, Exception cause) {
        return new InvalidInputException(
                name + ": not readable as text; save it as UTF-8 (" + EnvironmentException.getRootMessage(cause) + ")");
    }

    /** Never quotes the line, which may contain a header's value. */
    private InvalidInputException createSyntaxError(MarkedYamlEngineException error) {
        int problemLineNumber = getLineNumber(error.getProblemMark());
        int lineNumber = source.findInvisibleSeparator(problemLineNumber).orElse(problemLineNumber);
        String advice = Typography.describeConfusable(source.getLine(lineNumber))
                .map(description -> ". The line has " + description)
                .orElseGet(() -> getSyntaxAdvice(error.getProblem()));
        return new InvalidInputException(origin.apply(lineNumber) + ": not valid YAML: " + error.getProblem() + advice);
    }

    private static String getSyntaxAdvice(String problem) {
        if (problem.endsWith("but got {")) {
            return ". Inside {braces}, put quotes around a value with ${…} in it";
        }
        return problem.startsWith("mapping values are not allowed")
                ? ". Check the indentation, and put quotes around a statement or other value that contains ': '"
                : "";
    }

    private Node readNode(Event start, String location, int depth, Separator separator) {
        if (depth > MAX_DEPTH) {
            throw new InvalidInputException(location + ": nested more than " + MAX_DEPTH + " levels deep");
        }
        if (start instanceof AliasEvent alias) {
            return resolveAlias(alias, location);
        }
        long sizeBefore = expandedSize;
        expandedSize += NODE_SIZE;
        Node node = switch (start) {
            case ScalarEvent scalar -> readScalar(scalar, location, separator);
            case SequenceStartEvent list -> readSequence(list, location, depth);
            default -> readMapping((CollectionStartEvent) start, location, depth);
        };
        ((NodeEvent) start)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(anchor.getValue(), new AnchoredNode(node, expandedSize - sizeBefore)));
        return node;
    }

    private Node resolveAlias(AliasEvent alias, String location) {
        AnchoredNode anchored = anchors.get(alias.getAlias().getValue());
        if (anchored == null) {
            throw new InvalidInputException(location + ": no anchor is named " + alias.getAlias());
        }
        expandedSize += anchored.expandedSize();
        if (expandedSize > MAX_EXPANDED_SIZE) {
            throw new InvalidInputException("%s: aliases expand the document beyond the limit of %s KiB"
                    .formatted(location, MAX_EXPANDED_SIZE / 1024));
        }
        return anchored.node();
    }

    private Node readScalar(ScalarEvent scalar, String location, Separator separator) {
        String value = scalar.getValue();
        expandedSize += value.length();
        Node node = new Node.Scalar(
                scalar.isPlain() && NULL_LITERALS.contains(value) ? null : value,
                location,
                source.getSyntax(scalar, separator));
        if (scalar.getTag().filter(tag -> !tag.startsWith(STANDARD_TAG_PREFIX)).isPresent()) {
            throw node.createError("YAML tags are not supported. Put quotes around a value that starts with !");
        }
        if (scalar.isPlain() && LEADING_INVISIBLE.matcher(value).lookingAt()) {
            throw new Node.Scalar(value, formatLocation(scalar.getStartMark()))
                    .createError("the indentation or spacing is not valid");
        }
        return node;
    }

    private Node readSequence(SequenceStartEvent list, String location, int depth) {
        List<Node> items = new ArrayList<>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            Separator separator = Separator.NOT_IN_FLOW_LIST;
            if (list.isFlow()) {
                separator = items.isEmpty() ? Separator.OPENING_BRACKET : source.getSeparatorBefore(next);
            }
            items.add(readNode(next, formatLocation(next.getStartMark()), depth + 1, separator));
        }
        return new Node.Sequence(items, location);
    }

    private Node readMapping(CollectionStartEvent map, String location, int depth) {
        Map<String, Node> fields = new LinkedHashMap<>();
        boolean followsPlainValue = false;
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            Node key = readNode(next, formatLocation(next.getStartMark()), depth + 1, Separator.NOT_IN_FLOW_LIST);
            String name = key.asString("a key");
            if (key.isPlainScalar() && CONFUSABLE_KEY.matcher(name).find()) {
                throw key.createError("a key is not valid");
            }
            Node value = readNode(events.next(), key.origin(), depth + 1, Separator.NOT_IN_FLOW_LIST);
            if (map.isFlow() && followsPlainValue && value.isEmpty() && !source.isFollowedByColon(next)) {
                throw key.createError(
                        "inside {braces} a comma ends a value. Put quotes around text that contains one, and write a number as 1500 or 1_500");
            }
            if (fields.put(name, value) != null) {
                throw key.createError(name + " is given twice");
            }
            followsPlainValue = value.isPlainScalar();
        }
        return new Node.Mapping(applyMergeKey(fields), location);
    }

    /** A map's own keys override merged ones, and an earlier merged map overrides a later one. */
    private static Map<String, Node> applyMergeKey(Map<String, Node> fields) {
        Node mergeValue = fields.remove(MERGE_KEY);
        if (mergeValue == null) {
            return fields;
        }
        Map<String, Node> merged = new LinkedHashMap<>();
        for (Node item : mergeValue instanceof Node.Sequence list ? list.items() : List.of(mergeValue)) {
            if (!(item instanceof Node.Mapping map)) {
                throw item.createError("<< must be a map or a list of maps, as in <<: *name or <<: [*first, *second]");
            }
            map.entries().forEach(merged::putIfAbsent);
        }
        merged.putAll(fields);
        return merged;
    }

    private String formatLocation(Optional<Mark> mark) {
        return origin.apply(getLineNumber(mark));
    }

    private static int getLineNumber(Optional<Mark> mark) {
        return mark.map(position -> position.getLine() + 1).orElse(0);
    }
}
