// Package corpus gives benchmarks their conversations: public evaluation sets, or generated ones.
package corpus

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"strings"
	"time"
)

// Turn is a line of a plain transcript.
type Turn struct {
	Session string    `json:"session"`
	ID      string    `json:"id"`
	Role    string    `json:"role"`
	Speaker string    `json:"speaker,omitempty"`
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
}

// Question is a query, with the turns and sessions that answer it.
type Question struct {
	Text            string
	Asked           time.Time
	Turns, Sessions map[string]bool
}

// Case is one user's history.
type Case struct {
	Turns     []Turn
	Questions []Question
}

// Write saves turns as a plain transcript.
func Write(path string, turns iter.Seq[Turn]) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	lines := bufio.NewWriter(file)
	for turn := range turns {
		_ = json.NewEncoder(lines).Encode(turn) // Flush reports it
	}
	return errors.Join(lines.Flush(), file.Close())
}

func decode(path string, into any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	return json.NewDecoder(r).Decode(into)
}

// LoCoMo reads locomo10.json (Maharana et al., 2024). Adversarial questions have no answer and are left out.
func LoCoMo(path string) ([]Case, error) {
	var samples []struct {
		Conversation map[string]json.RawMessage
		QA           []struct {
			Question string
			Evidence []string
			Category int
		}
	}
	if err := decode(path, &samples); err != nil {
		return nil, err
	}
	citation := regexp.MustCompile(`D:?0*(\d+):0*(\d+)`)
	var cases []Case
	for _, sample := range samples {
		turns, err := locomoTurns(sample.Conversation)
		if err != nil {
			return nil, err
		}
		c, sessionOf := Case{Turns: turns}, map[string]string{}
		for _, turn := range turns {
			sessionOf[turn.ID] = turn.Session
		}
		for _, qa := range sample.QA {
			q := Question{qa.Question, turns[len(turns)-1].Time, map[string]bool{}, map[string]bool{}}
			for _, m := range citation.FindAllStringSubmatch(strings.Join(qa.Evidence, " "), -1) {
				if id := "D" + m[1] + ":" + m[2]; sessionOf[id] != "" {
					q.Turns[id], q.Sessions[sessionOf[id]] = true, true
				}
			}
			const adversarial = 5
			if qa.Category != adversarial && len(q.Turns) > 0 {
				c.Questions = append(c.Questions, q)
			}
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func locomoTurns(conversation map[string]json.RawMessage) (turns []Turn, err error) {
	for n := 1; conversation[fmt.Sprint("session_", n)] != nil; n++ {
		session := fmt.Sprint("session_", n)
		held, err := time.Parse(`"3:04 pm on 2 January, 2006"`, string(conversation[session+"_date_time"]))
		if err != nil {
			return nil, err
		}
		var said []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
			Caption       string `json:"blip_caption"`
		}
		if err := json.Unmarshal(conversation[session], &said); err != nil {
			return nil, err
		}
		for _, s := range said {
			if s.Caption != "" {
				s.Text += " [image: " + s.Caption + "]"
			}
			turns = append(turns, Turn{session, s.ID, "user", s.Speaker, held, s.Text})
		}
	}
	return turns, nil
}

// LongMemEval reads longmemeval_s.json (Wu et al., 2025), gzipped or not. Abstention questions are left out.
func LongMemEval(path string) ([]Case, error) {
	var items []struct {
		ID       string   `json:"question_id"`
		Question string   `json:"question"`
		Date     string   `json:"question_date"`
		Answers  []string `json:"answer_session_ids"`
		Names    []string `json:"haystack_session_ids"`
		Dates    []string `json:"haystack_dates"`
		Sessions [][]struct {
			Role, Content string
			HasAnswer     bool `json:"has_answer"`
		} `json:"haystack_sessions"`
	}
	if err := decode(path, &items); err != nil {
		return nil, err
	}
	const layout = "2006/01/02 (Mon) 15:04"
	var cases []Case
	for _, item := range items {
		if strings.HasSuffix(item.ID, "_abs") {
			continue
		}
		asked, err := time.Parse(layout, item.Date)
		if err != nil {
			return nil, err
		}
		c := Case{Questions: []Question{{item.Question, asked, map[string]bool{}, map[string]bool{}}}}
		for _, name := range item.Answers {
			c.Questions[0].Sessions[name] = true
		}
		for i, session := range item.Sessions {
			held, err := time.Parse(layout, item.Dates[i])
			if err != nil {
				return nil, err
			}
			for j, turn := range session {
				id := fmt.Sprint(i, ":", j)
				if c.Turns = append(c.Turns, Turn{item.Names[i], id, turn.Role, "", held, turn.Content}); turn.HasAnswer {
					c.Questions[0].Turns[id] = true
				}
			}
		}
		cases = append(cases, c)
	}
	return cases, nil
}
