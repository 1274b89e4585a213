package io.lockbench.adapters.starter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Interprets the words of a curl command. No error quotes a value, which may be a credential. */
final class CurlParser {
    private static final Pattern IGNORED_FLAG = Pattern.compile(
            "-[sSvifgN#0-46]|--(?:compressed|silent|show-error|verbose|include|show-headers|fail|fail-with-body|globoff|no-buffer|no-progress-meter|progress-bar|path-as-is|basic|ipv[46]|http[\\d.]+|tlsv[\\d.]+)");
    private static final Pattern IGNORED_OPTION = Pattern.compile(
            "-[owmcD]|--(?:output|write-out|max-time|connect-timeout|cookie-jar|dump-header|max-redirs|retry|retry-delay)");
    private static final Pattern URL = Pattern.compile(
            "(?is)(?<scheme>https?://)?+(?<user>[^/?#]*@)?(?<host>(?:[\\w.\\x00-]+|\\[[\\w:.]+])(?::[\\d]+|:\\x00\\w+\\x00)?)(?<path>/[^?#]*)?(?:\\?(?<query>[^#]*))?(?:#.*)?");
    private static final Pattern HEADER = Pattern.compile("(?s)([\\w.-]+)(?::(.*)|;)");
    private static final List<String> METHODS = List.of("GET", "POST", "PUT", "PATCH", "DELETE");

    private final Deque<String> words;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> urls = new ArrayList<>();
    private final List<String> dataParts = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private @Nullable String method;
    private boolean dataInQuery;
    private boolean hasJsonOption;
    private boolean hasUserOption;

    /** The rest of the current word after a short option: its value, or further short options. */
    private String attachedText = "";

    private CurlParser(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    static CurlRequest parseCommand(List<String> words) {
        return new CurlParser(words).parseWords();
    }

    private CurlRequest parseWords() {
        if ("$".equals(words.peek())) {
            words.remove();
        }
        if (words.isEmpty() || !words.remove().matches("curl(\\.exe)?")) {
            throw new InvalidInputException(
                    "expected a command that starts with curl, such as: curl http://127.0.0.1:9000/orders --json '{\"seat\": 1}'");
        }
        if (words.stream().anyMatch(word -> word.startsWith("^"))) {
            throw new InvalidInputException(
                    "the curl command is quoted for cmd.exe. In the browser, choose Copy as cURL (bash)");
        }
        while (!words.isEmpty()) {
            String word = words.remove();
            if (word.startsWith("--")) {
                applyOption(word);
            } else if (word.startsWith("-")) {
                for (attachedText = word.substring(1); !attachedText.isEmpty(); ) {
                    String option = "-" + attachedText.charAt(0);
                    attachedText = attachedText.substring(1);
                    applyOption(option);
                }
            } else {
                urls.add(word);
            }
        }
        return buildRequest();
    }

    private void applyOption(String option) {
        switch (option) {
            case "-X", "--request" -> method = takeValue(option).toUpperCase(Locale.ROOT);
            case "-I", "--head" -> method = "HEAD";
            case "--url" -> urls.add(takeValue(option));
            case "-G", "--get" -> dataInQuery = true;
            case "-H", "--header" -> addHeader(takeValue(option));
            case "-A", "--user-agent" -> headers.put("User-Agent", takeValue(option));
            case "-e", "--referer" -> headers.put("Referer", takeValue(option));
            case "--oauth2-bearer" -> headers.put("Authorization", "Bearer " + takeValue(option));
            case "-u", "--user" -> hasUserOption = !takeValue(option).isEmpty();
            case "-b", "--cookie" -> addCookies(option, takeValue(option));
            case "--data-raw" -> dataParts.add(takeValue(option));
            case "-d", "--data", "--data-ascii", "--data-binary", "--json" -> {
                String data = takeValue(option);
                rejectFile(option, data.startsWith("@"));
                hasJsonOption |= option.equals("--json");
                dataParts.add(data);
            }
            case "--data-urlencode" -> dataParts.add(encodeField(option, takeValue(option)));
            case "-k", "--insecure" ->
                notes.add("LockBench always verifies certificates. For a self-signed one, set service.trust.");
            case "-L", "--location" -> notes.add("LockBench follows no redirects, so the URL must be the final one.");
            case "-F", "--form", "--form-string" ->
                throw new InvalidInputException(
                        "curl's %s sends a multipart form, which cannot be converted. Use -d or --json if the service accepts them"
                                .formatted(option));
            default -> skipOption(option);
        }
    }

    private void skipOption(String option) {
        if (IGNORED_OPTION.matcher(option).matches()) {
            takeValue(option);
        } else if (!IGNORED_FLAG.matcher(option).matches()) {
            throw new InvalidInputException(
                    "curl's option %s cannot be converted. Remove it, or separate it from its value with a space"
                            .formatted(option.replaceFirst("(?s)[^\\w.-].*", "")));
        }
    }

    private String takeValue(String option) {
        String value = attachedText.isEmpty() ? words.poll() : attachedText;
        attachedText = "";
        if (value == null) {
            throw new InvalidInputException("curl's option %s needs a value".formatted(option));
        }
        return value;
    }

    private static void rejectFile(String option, boolean namesFile) {
        if (namesFile) {
            throw new InvalidInputException(
                    "curl's %s names a file, which init does not read. Put the file's content in the command"
                            .formatted(option));
        }
    }

    private void addCookies(String option, String cookies) {
        rejectFile(option, !cookies.isEmpty() && !cookies.contains("=") && !VariableReferences.isReference(cookies));
        if (!cookies.isEmpty()) {
            addHeader("Cookie:" + cookies);
        }
    }

    private void addHeader(String line) {
        Matcher header = HEADER.matcher(line.strip());
        if (!header.matches()) {
            throw new InvalidInputException("each -H of the curl command must have the form 'Name: value'");
        }
        String name = header.group(1);
        String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
        String value = requireNonNullElse(header.group(2), "").strip();
        if (!value.isEmpty()) {
            headers.merge(name, value, (first, second) -> first + separator + second);
        }
    }

    /** {@code field} is {@code content}, {@code =content} or {@code name=content}. */
    private static String encodeField(String option, String field) {
        int separatorIndex = field.indexOf('=');
        rejectFile(option, separatorIndex < 0 && field.contains("@"));
        return (separatorIndex > 0 ? field.substring(0, separatorIndex + 1) : "")
                + VariableReferences.mapLiterals(
                        field.substring(separatorIndex + 1), text -> URLEncoder.encode(text, UTF_8));
    }

    private CurlRequest buildRequest() {
        if (urls.size() != 1) {
            throw new InvalidInputException(
                    "the curl command must have one URL, but has %s arguments that are not options. Paste one command, and check its quotes"
                            .formatted(urls.size()));
        }
        // Browsers escape the brackets and braces that curl would expand.
        Matcher url = URL.matcher(urls.getFirst().strip().replaceAll("\\\\(?=[\\[\\]{}])", ""));
        if (!url.matches()) {
            throw new InvalidInputException("the URL of the curl command must have the form http://host:8080/path");
        }
        String data = dataParts.isEmpty() ? null : String.join(hasJsonOption ? "" : "&", dataParts);
        String body = dataInQuery ? null : data;
        String query = requireNonNullElse(url.group("query"), "");
        if (dataInQuery && data != null) {
            query = query.isEmpty() ? data : query + "&" + data;
        }
        String resolvedMethod = requireNonNullElse(method, body == null ? "GET" : "POST");
        if (!METHODS.contains(resolvedMethod)) {
            throw new InvalidInputException(
                    "the method of the curl command must be one of " + String.join(", ", METHODS));
        }
        if (hasJsonOption) {
            headers.putIfAbsent("Accept", "application/json");
        }
        if (body != null) {
            // Commands often omit the type of a JSON body, which curl then labels as a form.
            boolean isJson = hasJsonOption || Credentials.isJson(body);
            headers.putIfAbsent("Content-Type", isJson ? "application/json" : "application/x-www-form-urlencoded");
        }
        String host = url.group("host");
        return new CurlRequest(
                resolvedMethod,
                requireNonNullElse(url.group("scheme"), VariableReferences.isReference(host) ? "" : "http://") + host,
                requireNonNullElse(url.group("path"), "/"),
                query,
                headers,
                hasUserOption || url.group("user") != null,
                body,
                List.copyOf(notes));
    }
}
