;; XTDB 1.24.5 throws on an earlier state of a key that has a version from before 1970.
;; With com.xtdb/xtdb-core on the class path: java clojure.main before_1970.clj
(require '[xtdb.api :as xt])

(with-open [node (xt/start-node {})]
  (let [put (fn [value start end]
              (xt/await-tx node (xt/submit-tx node [[::xt/put {:xt/id :k :value value} start end]])))
        first-write (put "A" #inst "1912" #inst "2020")]
    (put "B" #inst "2030" #inst "9999")
    (assert (try (xt/entity (xt/db node {::xt/valid-time #inst "2035" ::xt/tx first-write}) :k)
                 false
                 (catch ClassCastException _ true)))))
(System/exit 0)
