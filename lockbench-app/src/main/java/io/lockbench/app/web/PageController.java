package io.lockbench.app.web;

import io.lockbench.adapters.Resources;
import io.lockbench.adapters.report.Assets;
import io.swagger.v3.oas.annotations.Hidden;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Serves the web UI. Its static files contain no run data, so they require no token. */
@Hidden
@RestController
class PageController {
    private static final Map<String, String> SCRIPTS = readScripts();

    static boolean isPagePath(String path) {
        return path.equals("/")
                || path.equals("/page.css")
                || SCRIPTS.keySet().stream().anyMatch(name -> path.equals("/scripts/" + name));
    }

    private static Map<String, String> readScripts() {
        Map<String, String> scripts = Assets.readModules();
        scripts.put("uplot.js", Assets.getChartLibrary());
        Stream.of("api.js", "form.js", "page.js", "run-detail.js", "run-list.js", "run-request.js")
                .forEach(name -> scripts.put(name, readResource(name)));
        return scripts;
    }

    private static String readResource(String name) {
        return Resources.readText(PageController.class, "/page/" + name);
    }

    @GetMapping("/")
    ResponseEntity<String> getPage() {
        return createResponse("text/html", readResource("index.html"));
    }

    @GetMapping("/scripts/{name}")
    ResponseEntity<String> getScript(@PathVariable("name") String name) {
        return SCRIPTS.containsKey(name)
                ? createResponse("text/javascript", SCRIPTS.get(name))
                : ResponseEntity.notFound().build();
    }

    @GetMapping("/page.css")
    ResponseEntity<String> getStylesheet() {
        return createResponse("text/css", Assets.getStylesheet() + readResource("page.css"));
    }

    private static ResponseEntity<String> createResponse(String contentType, String content) {
        return ResponseEntity.ok()
                .header(HttpHeaders.CONTENT_TYPE, contentType + ";charset=UTF-8")
                .header("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
                .body(content);
    }
}
