package io.lockbench.adapters.http;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.workload.service.Template;
import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.Cookie;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** The cookies of one client, by name. They go to every path of the service. Immutable. */
final class CookieJar {
    static final CookieJar EMPTY = new CookieJar(Map.of());

    private final Map<String, String> valuesByName;
    private final String header;

    private CookieJar(Map<String, String> valuesByName) {
        this.valuesByName = valuesByName;
        this.header = valuesByName.entrySet().stream()
                .map(cookie -> cookie.getKey() + "=" + cookie.getValue())
                .collect(joining("; "));
    }

    /** Returns the cookies after {@code response} has set or expired some. */
    CookieJar withCookiesOf(ParsedResponse response) {
        List<String> headers = response.getHeaders("Set-Cookie");
        if (headers.isEmpty()) {
            return this;
        }
        Map<String, String> updated = new LinkedHashMap<>(valuesByName);
        for (String setCookie : headers) {
            Cookie cookie = ClientCookieDecoder.LAX.decode(setCookie);
            if (cookie == null || Template.hasControlCharacter(setCookie)) {
                continue;
            }
            if (cookie.maxAge() != Cookie.UNDEFINED_MAX_AGE && cookie.maxAge() <= 0) {
                updated.remove(cookie.name());
            } else {
                updated.put(cookie.name(), cookie.wrap() ? '"' + cookie.value() + '"' : cookie.value());
            }
        }
        return new CookieJar(updated);
    }

    /** Returns the cookie's value in a Set-Cookie header, without quotes. */
    static String parseValue(String setCookie) {
        String pair = StringUtils.substringBefore(setCookie, ';');
        return StringUtils.strip(StringUtils.substringAfter(pair, '='), "\" \t");
    }

    /** Returns the value of a Cookie header, or an empty string. */
    String getHeader() {
        return header;
    }

    Collection<String> getValues() {
        return valuesByName.values();
    }
}
